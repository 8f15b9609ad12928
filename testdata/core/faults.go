// Reads through a nil pointer. With GOTRACEBACK=crash, the panic ends in SIGABRT.
package main

//go:noinline
func read(p *int) int {
	return *p
}

func main() {
	println(read(nil))
}
