---@meta

---@class vt.session
local session = {}

---What a measurement gets.
---@class vt.Round
---@field name string
---@field client vt.Actor
---@field server vt.Actor In a hosted world, the hosting client.

---@class vt.RoundsOptions
---@field client vt.Actor|vt.Plan|table|string An open client, or a plan that the rounds open and close.
---@field server? vt.Actor|table|string Likewise. Leave it out for a client that hosts.
---@field names? string[] By default `first` and `after-restart`.
---@field arrive? vt.Point Where the player stands for each measurement.
---@field protect? boolean `false` leaves the player vulnerable.
---@field measure fun(round: vt.Round)

---Measures once in each round. Between rounds the world is saved and loaded anew: a dedicated server restarts, and a
---hosting client goes through its menu. Steps and evidence files are named after the round.
---@param options vt.RoundsOptions
function session.rounds(options) end
