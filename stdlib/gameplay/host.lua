---@meta gameplay.host
-- luacheck: no unused args

---What Go gives to the files of this folder, and to no script.
local host = {}

---Makes one of vtlua's errors, for `error`.
---@param kind vt.ErrorKind
---@param message string
---@param fields? {code?: string, fix?: string, reason?: string}
---@return vt.Error
function host.error(kind, message, fields) end

---Calls `read` until it returns a true value, and gives nil when the time is up. Inside `vt.eventually` it calls it once.
---@generic T
---@param actor vt.Actor
---@param seconds number
---@param read fun(): T?
---@return T?
function host.wait(actor, seconds, read) end

---Whether this runs inside `vt.eventually`.
---@return boolean
function host.polling() end

---Counts the requests of `read` as reads. It may change only objects that it has constructed, or do now what the game is about to do.
---@generic T
---@param read fun(): T?
---@return T
function host.reading(read) end

---Sets a field or a property until `restore` is called, or else until the test ends. Meanwhile a second call does nothing.
---@param object clr.Object or a type
---@param name string
---@param value boolean|number
---@return fun() restore
function host.override(object, name, value) end

---A fix that suggests the name which is most like a misspelt one.
---@param name string
---@param names string[]
---@return string
function host.suggest(name, names) end

return host
