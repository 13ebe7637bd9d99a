import { loadStyles } from "../ui/styles.js";

await loadStyles("tournaments");
