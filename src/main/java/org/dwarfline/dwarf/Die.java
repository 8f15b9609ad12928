package org.dwarfline.dwarf;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/** A debugging information entry. Moving returns another {@code Die}; this one stays where it is. */
public final class Die {
    private static final int ATTRIBUTE_WORDS = 5;

    private final Dwarf dwarf;
    private final Handle.Entry entry;
    /** The entry that this one was reached from by {@link #firstChild}, if it was. */
    private final @Nullable Die parent;

    Die(Dwarf dwarf, Handle.Entry entry, @Nullable Die parent) {
        this.dwarf = dwarf;
        this.entry = entry;
        this.parent = parent;
    }

    /** Its offset in .debug_info or .debug_types. */
    public long offset() {
        return Handle.offsetOf(entry.id());
    }

    /** Its {@code DW_TAG_} code; see {@link DwTag}. */
    public int tag() {
        return entry.tag();
    }

    /** Levels below the entry where the walk began: a unit's root, or the target of a reference. */
    public int depth() {
        return entry.depth();
    }

    public CompileUnit unit() {
        return dwarf.unit(entry.unit()).orElseThrow();
    }

    public Optional<Die> firstChild() {
        return dwarf.read((handle, sections) -> Optional.ofNullable(handle.child(entry)))
                .map(child -> new Die(dwarf, child, this));
    }

    public Optional<Die> nextSibling() {
        return dwarf.read((handle, sections) -> Optional.ofNullable(handle.sibling(entry)))
                .map(sibling -> new Die(dwarf, sibling, parent));
    }

    public Items<Die> children() {
        return new Items<>(this::firstChild, Die::nextSibling);
    }

    /** Every entry below this one, parents before their children. */
    public Items<Die> descendants() {
        return new Items<>(this::firstChild, die -> die.firstChild().or(() -> die.nextAbove(depth())));
    }

    private Optional<Die> nextAbove(int depth) {
        for (Die die = this; die != null && die.depth() > depth; die = die.parent) {
            Optional<Die> sibling = die.nextSibling();
            if (sibling.isPresent()) {
                return sibling;
            }
        }
        return Optional.empty();
    }

    /** The entry's own attributes, in the file's order. */
    public List<Attribute> attributes() {
        long[] words = dwarf.read((handle, sections) -> handle.attributes(entry.id()));
        List<Attribute> attributes = new ArrayList<>();
        for (int i = 0; i < words.length; i += ATTRIBUTE_WORDS) {
            attributes.add(new Attribute(dwarf, words, i));
        }
        return List.copyOf(attributes);
    }

    /** One of the entry's own attributes, by its {@link DwAt} code. */
    public Optional<Attribute> attribute(int name) {
        return attributes().stream().filter(each -> each.name() == name).findFirst();
    }

    /** The entry's own attribute, or else that of its abstract origin or specification, and so on. */
    public Optional<Attribute> inheritedAttribute(int name) {
        Optional<Die> holder = Optional.of(this);
        for (int hops = 0; hops <= Handle.MAX_ORIGIN_CHAIN_LENGTH && holder.isPresent(); hops++) {
            Optional<Attribute> found = holder.get().attribute(name);
            if (found.isPresent()) {
                return found;
            }
            holder = holder.get().origin();
        }
        return Optional.empty();
    }

    private Optional<Die> origin() {
        return attribute(DwAt.ABSTRACT_ORIGIN)
                .or(() -> attribute(DwAt.SPECIFICATION))
                .filter(reference -> reference.kind() == Attribute.Kind.REFERENCE)
                .map(Attribute::asDie);
    }

    /** The plain name, inherited if need be: an inlined call has the name of its function. */
    public Optional<String> name() {
        return inheritedAttribute(DwAt.NAME)
                .filter(name -> name.kind() == Attribute.Kind.STRING)
                .map(Attribute::asString);
    }

    /** For an inlined call, the full path of the file that makes it. */
    public Optional<String> callFile() {
        return number(DwAt.CALL_FILE).flatMap(file -> unit().file(file));
    }

    /** For an inlined call, the line that makes it. */
    public OptionalInt callLine() {
        return number(DwAt.CALL_LINE).stream().mapToInt(Long::intValue).findFirst();
    }

    Optional<Long> number(int name) {
        return attribute(name).filter(Attribute::isNumber).map(Attribute::asLong);
    }

    /** Its code, as the file states it: code that the linker discarded is not left out. */
    public List<AddressRange> ranges() {
        long[] words = dwarf.read((handle, sections) -> handle.ranges(entry.id()));
        List<AddressRange> ranges = new ArrayList<>();
        for (int i = 0; i < words.length; i += 2) {
            ranges.add(new AddressRange(words[i], words[i + 1]));
        }
        return List.copyOf(ranges);
    }

    public boolean contains(long address) {
        return ranges().stream().anyMatch(range -> range.contains(address));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Die die && dwarf.equals(die.dwarf) && entry.id() == die.entry.id();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(entry.id());
    }

    @Override
    public String toString() {
        return "entry " + Unsigned.hex(offset()) + " with tag " + Unsigned.hex(tag());
    }
}
