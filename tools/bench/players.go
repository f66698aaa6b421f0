package main

// playerRows sets three clients on a server against one.
func playerRows(b *bench) ([]row, error) {
	o, err := b.sideBySide([]string{"run", "boot.lua", "three"}, []string{"run", "boot.lua", "dedicated"})
	three, one := o[0].lap("boot"), o[1].lap("boot")
	return []row{versus("A server and three clients, one an admin, until joined", three, one, "a server and one client",
		"within 1.2 times that", three <= one*12/10)}, err
}
