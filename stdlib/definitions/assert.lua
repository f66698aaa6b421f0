---@meta
-- The assertions. Words join with `.` or `_`: `assert.is_not.same` is `assert.is_not_same`.

---Called, it is Lua's own `assert`.
---@class vt.Assert
---@field is vt.Assert
---@field are vt.Assert
---@field was vt.Assert
---@field has vt.Assert
---@field does vt.Assert
---@field is_not vt.Assert negates what follows
---@field are_not vt.Assert negates what follows
---@field was_not vt.Assert negates what follows
---@field has_no vt.Assert negates what follows
---@field does_not vt.Assert negates what follows
---@field [string] vt.Assert
---@overload fun(value: any, message?: any, ...: any): any, ...
assert = {}

---Passes if `expected == actual`. Tables must be the very same table.
---@param expected any
---@param actual any
---@param message? any shown above the failure
function assert.equal(expected, actual, message) end

assert.equals = assert.equal
assert.are_equal = assert.equal

---Passes if the values are equal, tables by their contents. A failure lists the differences.
---@param expected any
---@param actual any
---@param message? any shown above the failure
function assert.same(expected, actual, message) end

assert.are_same = assert.same

---Passes if `actual` is within `tolerance` of `expected`.
---@param expected number
---@param actual number
---@param tolerance number
---@param message? any shown above the failure
function assert.near(expected, actual, tolerance, message) end

assert.is_near = assert.near

---Passes if the Lua pattern is found in `actual`.
---@param pattern string
---@param actual any
---@param init? integer where the search starts
---@param plain? boolean take `pattern` as plain text
---@param message? any shown above the failure
---@return string ... the captures
function assert.matches(pattern, actual, init, plain, message) end

assert.match = assert.matches

---Passes if no two values of the table are equal.
---@param list table
---@param deep? boolean compare tables by their contents
---@param message? any shown above the failure
function assert.unique(list, deep, message) end

assert.is_unique = assert.unique

---Passes if `body` raises an error, and if given, that error without its file and line. Without `expected`, a mistake
---of the test's own, such as a misspelt name or a missing argument, does not count.
---@param body fun()
---@param expected? any
---@param message? any shown above the failure
---@return any error
function assert.has_error(body, expected, message) end

assert.error = assert.has_error
assert.errors = assert.has_error
assert.has_errors = assert.has_error

---Passes if `body` raises no error.
---@param body fun()
function assert.has_no_error(body) end

assert.has_no_errors = assert.has_no_error

---Passes if `body` raises an error in which the Lua pattern is found.
---@param body fun()
---@param pattern string
---@param init? integer where the search starts
---@param plain? boolean take `pattern` as plain text
---@param message? any shown above the failure
---@return string ... the captures
function assert.error_matches(body, pattern, init, plain, message) end

assert.error_match = assert.error_matches
assert.matches_error = assert.error_matches
assert.match_error = assert.error_matches

---Passes if exactly `count` values follow.
---@param count integer
---@param ... any
function assert.returned_arguments(count, ...) end

---Passes unless the value is `nil` or `false`, or the text `"False"` or `"false"`.
---@param value any
---@param message? any shown above the failure
function assert.truthy(value, message) end

assert.is_truthy = assert.truthy

---Passes if the value is `nil` or `false`.
---@param value any
---@param message? any shown above the failure
function assert.falsy(value, message) end

assert.is_falsy = assert.falsy

---Passes if the value is `true`.
---@param value any
---@param message? any shown above the failure
function assert.is_true(value, message) end

---Passes if the value is `false`.
---@param value any
---@param message? any shown above the failure
function assert.is_false(value, message) end

---Passes if the value is `nil`.
---@param value any
---@param message? any shown above the failure
function assert.is_nil(value, message) end

---Passes unless the value is `nil`.
---@param value any
---@param message? any shown above the failure
function assert.is_not_nil(value, message) end

---Passes if the value is a boolean.
---@param value any
---@param message? any shown above the failure
function assert.is_boolean(value, message) end

---Passes if the value is a number.
---@param value any
---@param message? any shown above the failure
function assert.is_number(value, message) end

---Passes if the value is a string.
---@param value any
---@param message? any shown above the failure
function assert.is_string(value, message) end

---Passes if the value is a table.
---@param value any
---@param message? any shown above the failure
function assert.is_table(value, message) end

---Passes if the value is a function.
---@param value any
---@param message? any shown above the failure
function assert.is_function(value, message) end

---Passes if the value is a userdata.
---@param value any
---@param message? any shown above the failure
function assert.is_userdata(value, message) end

---Passes if the value is a thread.
---@param value any
---@param message? any shown above the failure
function assert.is_thread(value, message) end

---Gives the assertion that follows a message: `assert.message("why").is_true(ok)`.
---@param message any
---@return vt.Assert
function assert.message(message) end

---Begins an assertion about a spy: `assert.spy(s).was.called(2)`.
---@param s any
---@param message? any shown above the failure
---@return vt.SpyAssert
function assert.spy(s, message) end

assert.stub = assert.spy

---Marks the present; the result's `:revert()` takes back the spies and stubs made since.
---@return { revert: function }
function assert:snapshot() end

---Adds a matcher: `assert:register("matcher", "even", make)` gives `match.is_even()`.
---@param kind "matcher"
---@param name string
---@param make fun(state: table, arguments: any[]): function returns the function that judges a value
function assert:register(kind, name, make) end
