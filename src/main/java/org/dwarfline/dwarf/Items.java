package org.dwarfline.dwarf;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Units or entries, read one at a time as a loop or a stream asks for them. It can be gone through many times. */
public final class Items<T> implements Iterable<T> {
    private final Supplier<Optional<T>> first;
    private final Function<T, Optional<T>> next;

    Items(Supplier<Optional<T>> first, Function<T, Optional<T>> next) {
        this.first = first;
        this.next = next;
    }

    public Stream<T> stream() {
        return Stream.iterate(first.get(), Optional::isPresent, item -> item.flatMap(next))
                .map(Optional::orElseThrow);
    }

    @Override
    public Iterator<T> iterator() {
        return stream().iterator();
    }
}
