package main

type counter struct{ total int }

var sink int

func leaf(v int) int { return v*sink + 1 }

func (c *counter) add(v int) { c.total += leaf(v) }

func twice[T ~int](v T) T { return v + T(sink) }

//go:noinline
func work(c *counter, v int) int {
	for i := 0; i < v; i++ {
		c.add(i)
	}
	return twice(c.total)
}

func main() { println(work(&counter{}, sink)) }
