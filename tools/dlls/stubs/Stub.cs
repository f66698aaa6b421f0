// Tells `vtlua compat` that this assembly has only a few of the real one's members.
static class VtluaStub { }
