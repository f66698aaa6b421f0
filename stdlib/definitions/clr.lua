---@meta vt.clr

---The game's own objects, through the bridge plugin. [The guide](gameplay.md#any-object-of-the-game) has the rules and examples.
---@class vt.clr
local clr = {}

---An object or a struct of the game's. Read and set its fields and properties, and call its methods with a colon.
---It lives until its test ends or its game restarts.
---@class clr.Object
---@field [any] any

---A type or a namespace. Read and set its static members, call its static methods with a dot, and call it to construct.
---@class vt.GameType
---@field [string] any

---All the types of one game, by name or by namespace. `vtlua init` adds the game's and your mod's for the editor.
---@class vt.GameTypes
---@field [string] any

---The types of a game, such as `G.Player`, `G.MyMod.Plugin` or `G["List<string>"]`. A file can keep it through restarts.
---@param actor vt.Actor
---@return vt.GameTypes
function clr.of(actor) end

---Copies an array or any other collection, or a dictionary's values, into a list that counts from 1.
---An item that is null or destroyed is `false`.
---@param collection any
---@return any[]
function clr.list(collection) end

---Copies a dictionary. A value that is null or destroyed is `false`.
---@param dictionary any
---@return table<any, any>
function clr.map(dictionary) end

---Copies all the fields of an object or a struct, or the static ones of a type, private ones too.
---@param object any
---@return table<string, any>
function clr.fields(object) end

---Copies a `byte[]` into a string. Where the game wants a `byte[]`, pass a string.
---@param array any
---@return string
function clr.bytes(array) end

---Gives an argument its type, to choose an overload or to fill an `object` parameter: `clr.cast(5, "float")`.
---Without it, a string is a `string` before it is an enum or a `long`, and an overload with defaults goes before one with an `out`.
---@param value any
---@param type string|vt.GameType
---@return any
function clr.cast(value, type) end

---C#'s `is`. It is false for nil.
---@param object any
---@param type string|vt.GameType
---@return boolean
function clr.is(object, type) end

---False for nil, and for an object that Unity has destroyed since you got it.
---@param object any
---@return boolean
function clr.alive(object) end

---The object that a spy's record stands for, as it is now.
---@param record any
---@return any
function clr.live(record) end

---Waits for the game's next frames, and returns the length of each in seconds.
---@param actor vt.Actor
---@param count? integer 1
---@param options? {timeout?: number} by default 30 seconds, and 0.1 more for each frame
---@return number[]
function clr.frames(actor, count, options) end

---One finished call of a spied method. An object in it has its fields as they were then; a Unity object is the live one.
---@class vt.MethodCall
---@field method string the overload or override that ran, with its parameters
---@field instance any nil for a static method or a struct's
---@field args table<string, any> by the parameters' names, before any mod's prefix
---@field result any after every mod's postfix
---@field error? {exception: string, message: string, stack: string} what it threw

---Records the calls of a method until the test ends: those of its overrides too, and of every overload unless you name one.
---It refuses a method that Mono may have inlined, so that "never called" is true.
---@param actor vt.Actor
---@param method string `"Character.Damage"`, or `"Inventory.RemoveItem(string, int)"`
---@return vt.MethodSpy
function clr.spy(actor, method) end

---@class vt.MethodSpy
local MethodSpy = {}

---Every call that has finished so far, in that order.
---@return vt.MethodCall[]
function MethodSpy:calls() end

---Waits for a call that `predicate` accepts. It starts after the call that the last `wait` returned, so the call may have
---finished already.
---@param predicate? (fun(call: vt.MethodCall): boolean?)|{timeout?: number}
---@param options? {timeout?: number} 10 seconds
---@return vt.MethodCall
function MethodSpy:wait(predicate, options) end

return clr
