---@meta
-- The test vocabulary, which `vtlua test` provides as globals.

---Groups tests and their hooks. Each `#word` in the name tags all its tests. They can use one session.
---@param name string
---@param body fun()
function describe(name, body) end

---Another name for `describe`.
---@param name string
---@param body fun()
function context(name, body) end

---A `describe` whose changes to globals and `package.loaded` are undone at its end, as a file's are.
---@param name string
---@param body fun()
function insulate(name, body) end

---A `describe` whose changes to globals and `package.loaded` outlive the file or `insulate` around it.
---@param name string
---@param body fun()
function expose(name, body) end

---Declares a test. Without a body it is pending.
---@param name string
---@param body? fun()
function it(name, body) end

---Another name for `it`.
---@param name string
---@param body? fun()
function test(name, body) end

---Another name for `it`.
---@param name string
---@param body? fun()
function spec(name, body) end

---Declares a test that is skipped. Inside a test, ends it as skipped with `name` as the reason.
---@param name? string
---@param body? fun() never run
function pending(name, body) end

---Runs once before the tests of this block. If it fails, they all fail.
---@param body fun()
function setup(body) end

---Runs once after the tests of this block, whatever their outcome.
---@param body fun()
function teardown(body) end

---Another name for `setup`.
---@param body fun()
function strict_setup(body) end

---Another name for `teardown`.
---@param body fun()
function strict_teardown(body) end

---A `setup` that runs only when the first test of this block is about to.
---@param body fun()
function lazy_setup(body) end

---A `teardown` that runs only if a test of this block did.
---@param body fun()
function lazy_teardown(body) end

---Runs before each test of this block, outer blocks first.
---@param body fun()
function before_each(body) end

---Runs after each test of this block, inner blocks first, also after a failure or a timeout.
---@param body fun()
function after_each(body) end

---Inside a test: runs when the test ends, whatever its outcome, the last registered first.
---@param body fun()
function finally(body) end
