---@meta vt.evidence

---Adds to what a run leaves in its output folder. Nothing is ever overwritten: a name that is taken gets `-2`.
---@class vt.evidence
local evidence = {}

---Runs `fn` as a step of its own in the result, and returns its results. A failed step fails the run, even if the
---script catches its error.
---@generic T
---@param name string
---@param fn fun(): T?
---@return T
function evidence.step(name, fn) end

---Writes a value to `<name>.json`, or in a round to `<round>-<name>.json`.
---@param name string
---@param value any
---@return string path
function evidence.write(name, value) end

---Records a line in `result.json` and on the report's page.
---@param key string
---@param text any
function evidence.note(key, text) end

---Saves the client's screen as `<name>.png`, and shows it on the report's page. It is a cheat command, so it needs
---an owned client in a world.
---@param client vt.Client
---@param name string
---@return string path
function evidence.screenshot(client, name) end

---Lets the log scan pass a line that this test is meant to cause. Called in a hook or a file's body, it holds for
---that file's tests and for the game's start. It does not require that the line appears: `wait_log` does.
---@param pattern string the scan's name for such lines, such as `"unknown-error"`
---@param text string a part of the line; for `unknown-error`, the whole line
---@param reason string why it is harmless
function evidence.expect_log(pattern, text, reason) end

return evidence
