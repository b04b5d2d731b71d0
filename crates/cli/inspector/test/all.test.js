// The tests share one process, since starting a browser costs more than most of them.

import "./address.js";
import "./charts.js";
import "./controls.js";
import "./finder.js";
import "./map.js";
import "./reasons.js";
import "./text.js";
import { runScenarios } from "./harness.js";

runScenarios();
