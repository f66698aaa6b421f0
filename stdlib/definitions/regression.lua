---@meta vt.regression

---Runs one scenario on several builds of a mod, its arms, with everything else pinned.
---@class vt.regression
local regression = {}

---@class vt.RegressionOptions
---@field environment? string The client environment of environments.json; by default the first.
---@field capabilities? string[] The `owner/command` names that the scenario needs.

---Reads a regression.json. Its paths are relative to it, and an environments.json beside it applies.
---@param file string
---@param options? vt.RegressionOptions
---@return vt.Regression
function regression.load(file, options) end

---Takes the same fields as a table, with `mod.arms` as a list of `{ name, file, sha256, commit }`. Paths are relative to
---the working folder.
---@param inputs table
---@param options? vt.RegressionOptions
---@return vt.Regression
function regression.new(inputs, options) end

---@class vt.Regression
---@field arms string[] The arms' names, in their order.
local Regression = {}

---An arm whose profile is made, and whose game has not started.
---@class vt.StagedArm
---@field plan vt.Plan With every staged plugin pinned by its MD5.
---@field manifest table What run-manifest.json would hold, with snake_case keys.
---@field profile string The profile's folder.
---@field verify fun() Refuses any file added, changed or deleted in the staged folders.

---Stages every arm in turn, starts nothing, and leaves none staged.
function Regression:preflight() end

---Checks the inputs and makes one arm's profile, in place of any earlier one. It starts nothing.
---@param arm string
---@return vt.StagedArm
function Regression:stage(arm) end

---@class vt.ScenarioOptions
---@field rounds? string[] By default `first` and `after-restart`.
---@field capabilities? string[] In place of the regression's.

---@class vt.ArmOptions: vt.ScenarioOptions
---@field expect_failure? boolean The arm must fail, by an assertion, a refusal or its log scan.

---@class vt.ArmResult
---@field passed boolean
---@field output string The folder of its evidence.
---@field failures { step: string, kind: string, message: string }[]

---Plays the hosted rounds on one arm, with a report of its own. A failed arm fails the run, unless `expect_failure` is set,
---or it is not the candidate and the candidate passes. An arm that is refused, or has a fatal error, raises.
---@param arm string
---@param fn fun(round: vt.Round)
---@param options? vt.ArmOptions
---@return vt.ArmResult
function Regression:run(arm, fn, options) end

---@class vt.CompareOptions: vt.ScenarioOptions
---@field expect_fix? string[] Steps, by name or a part of it, that the parent must fail and the candidate pass.

---@class vt.ComparedArm
---@field name string
---@field version string
---@field sha256 string
---@field folder string
---@field passed boolean
---@field exit_code integer

---@class vt.Comparison
---@field passed boolean
---@field reason string
---@field parent vt.ComparedArm
---@field candidate vt.ComparedArm
---@field rows { test: string, parent: string, candidate: string, change: string }[]
---@field new_findings { role: string, pattern: string, failed: boolean, text: string }[]

---Runs the parent and the candidate, prints their table and writes comparison.json. One that did not pass fails the run.
---@param fn fun(round: vt.Round)
---@param options? vt.CompareOptions
---@return vt.Comparison
function Regression:compare(fn, options) end

---Removes the profile that `stage` made. The run's end does too.
function Regression:remove() end

return regression
