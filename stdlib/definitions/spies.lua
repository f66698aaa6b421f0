---@meta
-- Spies, stubs and mocks of Lua functions. They are reverted with the test, hook or block that made them.

---A function that records its calls.
---@class vt.LuaSpy
---@field calls { vals: table, refs: table }[] each call's arguments, as they were then and as they are now
---@field returnvals { vals: table, refs: table }[] the same of what each call returned
---@overload fun(...: any): ...
local LuaSpy = {}

---Puts the original function back.
---@return function original
function LuaSpy:revert() end

---Forgets the calls so far.
---@return vt.LuaSpy
function LuaSpy:clear() end

---What a stub is to do for some of its calls.
---@class vt.StubAnswer
---@field returns fun(...: any): vt.Stub return these values
---@field invokes fun(fn: function): vt.Stub call this function

---A spy that answers in place of the function.
---@class vt.Stub: vt.LuaSpy
---@field returns fun(...: any): vt.Stub return these values
---@field invokes fun(fn: function): vt.Stub call this function
---@field by_default vt.StubAnswer for the calls that no `on_call_with` fits
---@field on_call_with fun(...: any): vt.StubAnswer for the calls with these values or matchers; the first that fits counts
---@overload fun(...: any): ...

---Watches Lua functions. Called, it is `spy.new`.
---@class vt.Spies
---@overload fun(fn?: function): vt.LuaSpy
spy = {}

---Makes a spy that calls `fn`, or does nothing.
---@param fn? function
---@return vt.LuaSpy
function spy.new(fn) end

---Replaces a table's function with a spy that calls it.
---@param owner table
---@param name any
---@return vt.LuaSpy
function spy.on(owner, name) end

---Whether the value is a spy or a stub.
---@param value any
---@return boolean
function spy.is_spy(value) end

---Replaces Lua functions. Called, it is `stub.new`.
---@class vt.Stubs
---@overload fun(owner?: table, name?: any, ...: any): vt.Stub
stub = {}

---Replaces a table's function with a stub. Without arguments, makes a stub that is in no table.
---@param owner? table
---@param name? any
---@param ... any the values to return, or one function to call
---@return vt.Stub
function stub.new(owner, name, ...) end

---Whether the value is a stub.
---@param value any
---@return boolean
function stub.is_stub(value) end

---Watches or replaces all functions of a table. Called, it is `mock.new`.
---@class vt.Mocks
---@overload fun(functions: table, stubs?: boolean): table
mock = {}

---Puts spies, or stubs, in place of the functions of a table and of the tables in it.
---@param functions table
---@param stubs? boolean
---@return table functions
function mock.new(functions, stubs) end

---Puts the original functions back.
---@param functions table
---@return table functions
function mock.revert(functions) end

---Forgets the calls of all its spies.
---@param functions table
---@return table functions
function mock.clear(functions) end

---What follows `assert.spy(s)`.
---@class vt.SpyAssert
---@field was vt.SpyAssert
---@field was_not vt.SpyAssert negates what follows
---@field called fun(count?: integer) at least once, or exactly that often
---@field called_at_least fun(count: integer)
---@field called_at_most fun(count: integer)
---@field called_more_than fun(count: integer)
---@field called_less_than fun(count: integer)
---@field called_with fun(...: any) some call had these values or matchers as its arguments
---@field returned_with fun(...: any) some call returned these values or matchers
---@field [string] any

---Matchers stand for values in `called_with`, `returned_with` and `on_call_with`, also inside tables.
---The assertions of a value are matchers too, without that value: `match.is_string()`, `match.near(5, 0.1)`, `match.is_not.same({})`.
---@class vt.Match
---@field _ table any value
---@field is_ref fun(object: any): table that very table, however it has changed since the call
---@field all_of fun(...: table): table what all these matchers accept
---@field any_of fun(...: table): table what one of them accepts
---@field none_of fun(...: table): table what none of them accepts
---@field [string] any
match = {}
