package org.dwarfline.internal.cache;

import java.util.List;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Layout;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** A build as it is in memory, taking and giving addresses as the user knows them. Safe for any number of threads. */
public record LoadedBinary(Resolver resolver, Layout layout) {
    private static final Resolution SECTION_NEEDED =
            Resolution.missed(new Miss(Miss.Reason.SECTION_NEEDED, "the file has several code sections; name one"));

    /** With a section, the address is an offset in it. */
    public Resolution resolve(@Nullable String section, long address) {
        if (section == null && layout.isLinked()) {
            return layout.shown(resolver.resolve(layout.inTables(address)));
        }
        Section holder = section == null ? layout.sectionAt(address) : layout.section(section);
        if (holder == null) {
            return section == null ? SECTION_NEEDED : DwarfResolver.OUTSIDE_CODE;
        }
        long base = section == null ? layout.outline().statedAddress(holder) : 0;
        return holder.holdsCode(address - base)
                ? layout.shown(resolver.resolve(holder.address() + address - base), holder, base)
                : DwarfResolver.OUTSIDE_CODE;
    }

    /** See {@link Resolver#expect}. */
    public void expect(long[] addresses, boolean isAll) {
        long[] inTables = new long[layout.isLinked() ? addresses.length : 0];
        for (int i = 0; i < inTables.length; i++) {
            inTables[i] = layout.inTables(addresses[i]);
        }
        resolver.expect(inTables, isAll);
    }

    public @Nullable SourceLocation locate(@Nullable String section, long address) {
        if (section == null && layout.isLinked()) {
            return resolver.locate(layout.inTables(address));
        }
        Section holder = section == null ? layout.sectionAt(address) : layout.section(section);
        long offset = section == null && holder != null ? layout.offsetIn(holder, address) : address;
        return holder != null && holder.holdsCode(offset) ? resolver.locate(holder.address() + offset) : null;
    }

    public @Nullable Variable variableAt(@Nullable String section, long address) {
        Variable variable = null;
        if (section == null && layout.isLinked()) {
            variable = resolver.variableAt(layout.inTables(address));
        } else if (section != null && layout.section(section) instanceof Section holder && holder.holds(address)) {
            variable = resolver.variableAt(holder.address() + address);
        }
        return variable == null ? null : layout.shown(variable);
    }

    public List<SymbolMatch> symbolsNamed(String symbol) {
        return resolver.symbolsNamed(symbol).stream()
                .map(extent -> new SymbolMatch(layout.shown(extent.start()), extent.end() - extent.start()))
                .toList();
    }

    /** Tries addresses all through the code, up to a million of each section, until one has a line. */
    public boolean hasLines() {
        for (Section section : resolver.hasDebugInformation() ? layout.outline().sections() : List.<Section>of()) {
            long step = 1 + (section.size() >>> 20);
            for (long i = 0; section.isCode() && i < Long.divideUnsigned(section.size(), step); i++) {
                if (resolver.locate(section.address() + i * step) instanceof SourceLocation place
                        && place.line() != 0) {
                    return true;
                }
            }
        }
        return false;
    }
}
