require("vt.session").use()
print("staying")
require("vt").sleep(60)
