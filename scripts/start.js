import "./setup.js";

// npm moves to the project's root, but file arguments are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? ".");
await import(new URL("../dist/command/bitprune.cjs", import.meta.url).href);
