---@meta vt

---Waiting, a script's arguments, and JSON.
---@class vt
---@field args string[] what follows the script's name in `vtlua run SCRIPT ARG...`
---@field json vt.json
local vt = {}

---@alias vt.ErrorKind
---| "invalid" # bad input: a plan, an option, an argument
---| "refused" # the game or a rule said no
---| "timeout" # a wait or a read ran out of time
---| "incomplete" # a reading that may complete later
---| "flying" # support cannot be measured in flight
---| "support" # the player does not stand where it should
---| "assertion" # a reply or a join was not as expected, or `eventually` gave up
---| "failed" # anything else, such as a reply that cannot be read
---| "pins" # fatal: the game is not the one that was pinned
---| "unknown_outcome" # fatal: a mutation may or may not have happened
---| "exited" # fatal: a game ended

---What every module raises. It prints and concatenates as text. A fatal error fails the run even if it is caught.
---@class vt.Error
---@field kind vt.ErrorKind
---@field message string
---@field where? string the place: the file and line, then any call and argument
---@field fix? string what to do about it
---@field traceback? string the calls that led there, one `file:line` on each line
---@field code? string the game's code for a refusal
---@field readings? vt.Support[] of a `support` error

---@class vt.EventuallyOptions
---@field timeout? number seconds; 10
---@field interval? number seconds between tries; 0.1

---Calls `fn` until it passes, and returns its results. It passes by returning a true value or, if it has no
---`return value` in it, by making an assertion. An empty list, `0`, `""` or `"False"` is no pass, unless it asserted
---something or you use the result. It is tried again after a failed assertion or an `incomplete` reading
---too; any other error ends it at once. When the time is up it raises the last failure. Since `fn` is repeated, every
---command that may change the game is refused inside it.
---@generic T
---@param fn fun(): T?
---@param options? vt.EventuallyOptions
---@return T
function vt.eventually(fn, options) end

---Pauses, unless a game exits first. To wait for an effect, use `vt.eventually` or `wait_log`.
---@param seconds number
function vt.sleep(seconds) end

---@class vt.json
local json = {}

---Writes a value as one line of JSON. An empty table is `[]`.
---@param value any
---@return string
function json.encode(value) end

---Reads JSON. `null` is nil, and an integer beyond 2^53 is a string.
---@param text string
---@return any
function json.decode(text) end

return vt
