package org.dwarfline.internal.index;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.concurrent.Expiring;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Account;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Answers from an index and, where that is not enough, from the DWARF if it is at hand. A complete index answers
 * alone until it turns out to be damaged. A partial one is always held against the DWARF, and the fuller answer wins.
 */
public final class IndexResolver implements Resolver {

    private final IndexReader index;
    private final Outline outline;
    private final FailableSupplier<DwarfResolver, IOException> source;
    private final Expiring<Optional<IOException>> noDwarf = new Expiring<>(this::openDwarf, Optional::isEmpty);

    private final Consumer<String> warnings;
    private final List<Account.Attempt> attempts;
    private volatile @Nullable DwarfResolver dwarf;

    private final AtomicReference<@Nullable Miss> damage = new AtomicReference<>();
    private volatile boolean closed;

    /** Takes ownership of the index. {@code attempts} tell how it was found, and {@code binary} is what it answers for. */
    public IndexResolver(
            IndexReader index,
            Outline binary,
            FailableSupplier<DwarfResolver, IOException> source,
            List<Account.Attempt> attempts,
            Consumer<String> warnings) {
        this.index = index;
        outline = index.outline().movedTo(binary);
        this.source = source;
        this.attempts = attempts;
        this.warnings = warnings;
    }

    @Override
    public Outline outline() {
        return outline;
    }

    @Override
    public Resolution resolve(long address) {
        Resolution saved;
        try {
            saved = index.resolve(address);
        } catch (IOException e) {
            saved = new Resolution(List.of(), noteDamage(e));
        }
        DwarfResolver resolver = second();
        if (resolver == null) {
            return saved;
        }
        Resolution fresh = resolver.resolve(address);
        return fullness(saved) > fullness(fresh) ? saved : fresh;
    }

    /** Null if the index cannot tell, and the DWARF can. */
    private <T> @Nullable T read(FailableSupplier<@Nullable T, IOException> query) {
        try {
            return query.get();
        } catch (IOException e) {
            Miss miss = noteDamage(e);
            if (second() instanceof DwarfResolver resolver && resolver.hasDebugInformation()) {
                return null;
            }
            throw new UncheckedIOException(miss.detail(), e);
        }
    }

    private static int fullness(Resolution answer) {
        SourceLocation location = answer.location();
        int named = 0;
        for (var frame : answer.frames()) {
            named += (frame.subprogram().linkageName() == null ? 0 : 1) + (frame.declarationLine() == 0 ? 0 : 1);
        }
        return answer.miss() == null
                ? Integer.MAX_VALUE
                : named + (location == null || location.line() == 0 ? 0 : 1 << 20);
    }

    @Override
    public @Nullable SourceLocation locate(long address) {
        SourceLocation saved = read(() -> index.locate(address));
        DwarfResolver resolver = second();
        SourceLocation fresh = resolver == null ? null : resolver.locate(address);
        return fresh != null ? fresh : saved;
    }

    @Override
    public @Nullable Variable variableAt(long address) {
        Variable saved = read(() -> index.variableAt(address));
        DwarfResolver resolver = second();
        Variable fresh = resolver == null ? null : resolver.variableAt(address);
        SourceLocation declaration = fresh == null ? null : fresh.declaration();
        return saved == null || (declaration != null && declaration.line() != 0) ? fresh : saved;
    }

    @Override
    public List<AddressRange> symbolsNamed(String name) {
        List<AddressRange> saved = Objects.requireNonNullElse(read(() -> index.symbolsNamed(name)), List.of());
        DwarfResolver resolver = second();
        List<AddressRange> fresh = resolver == null ? List.of() : resolver.symbolsNamed(name);
        return fresh.size() > saved.size() ? fresh : saved;
    }

    @Override
    public long footprint() {
        DwarfResolver resolver = dwarf;
        return index.footprint() + (resolver == null ? 0 : resolver.footprint());
    }

    @Override
    public List<String> sources() {
        return List.of(index.name());
    }

    /** The DWARF, if the index is not to be trusted alone and the DWARF is at hand. */
    private @Nullable DwarfResolver second() {
        if (index.isComplete() && damage.get() == null) {
            return null;
        }
        noDwarf.get();
        return dwarf;
    }

    @Override
    public DwarfResolver dwarf() throws IOException {
        IOException cause = noDwarf.get().orElse(null);
        DwarfResolver resolver = dwarf;
        if (resolver == null || !resolver.hasDebugInformation()) {
            throw new IOException(
                    "this needs the DWARF itself, and only its index " + index.name() + " is at hand", cause);
        }
        return resolver;
    }

    private Optional<IOException> openDwarf() {
        requireOpen();
        try {
            DwarfResolver opened = source.get();
            dwarf = opened;
            if (closed) {
                opened.close();
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }

    @Override
    public boolean hasDebugInformation() {
        return true;
    }

    @Override
    public long shed() {
        return dwarf instanceof DwarfResolver resolver ? resolver.shed() : 0;
    }

    @Override
    public boolean isLacking() {
        return !index.isComplete() || (dwarf instanceof DwarfResolver resolver && resolver.isLacking());
    }

    @Override
    public boolean findsMore() {
        return dwarf instanceof DwarfResolver resolver && resolver.findsMore();
    }

    private Miss noteDamage(IOException cause) {
        requireOpen();
        Miss miss = new Miss(Miss.Reason.DAMAGED_INDEX, index.name() + ": " + cause.getMessage());
        if (damage.compareAndSet(null, miss)) {
            warnings.accept(miss.detail());
        }
        return miss;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the binary is closed");
        }
    }

    @Override
    public Account account() {
        List<Account.Attempt> all = new ArrayList<>(attempts);
        List<String> advice = new ArrayList<>();
        if (second() instanceof DwarfResolver resolver) {
            Account rest = resolver.account();
            all.addAll(rest.attempts());
            advice.addAll(rest.advice());
        }
        if (!index.isComplete() || damage.get() != null) {
            advice.add("the index is " + (damage.get() != null ? "damaged" : "partial")
                    + "; make it again where all debug files are at hand");
        }
        Outline outline = index.outline();
        return new Account(
                outline.format(), outline.architecture(), outline.buildId(), List.copyOf(all), List.copyOf(advice));
    }

    @Override
    public void close() {
        closed = true;
        if (dwarf instanceof DwarfResolver resolver) {
            resolver.close();
        }
        try {
            index.close();
        } catch (IOException e) {
            // Nothing was written, so nothing is lost.
        }
    }
}
