/** Set by the targets in asconfig.json: whether keys have five fields instead of four. */
declare const WIDE: bool;
