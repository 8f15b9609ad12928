package org.dwarfline.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.concurrent.Expiring;
import org.dwarfline.internal.io.VdsoImage;
import org.dwarfline.model.Address;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * A program, library or piece of generated code that can be mapped, into any number of processes. Its binary is opened
 * on first use, and a search that failed is made again after two seconds. Safe for any number of threads.
 */
public final class NativeModule {
    /** Finds a module's binary. It is asked until it succeeds, at most once in two seconds. */
    public interface Source {
        Binary open() throws MissException;
    }

    /** Works out a link-time address, once the binary is at hand. */
    public interface Locator {
        Address in(Binary binary) throws MissException;
    }

    /** A binary, or the answer for every address. */
    private record Content(Supplier<@Nullable Binary> binary, Resolution otherwise) {
        Content(Resolution otherwise) {
            this(() -> null, otherwise);
        }

        boolean isFound() {
            return otherwise.miss() == null;
        }
    }

    private static final Resolution NOTHING = new Resolution(List.of(), null);

    /** Stands for the module of an address that has none. */
    static final NativeModule NONE =
            missing("??", new Miss(Miss.Reason.NOT_MAPPED, "no module is mapped at the address"));

    private static final AtomicLong TURNS = new AtomicLong();

    private volatile long lastTurn;
    private final String name;
    private final Expiring<Content> content;

    private NativeModule(String name, Expiring<Content> content) {
        this.name = name;
        this.content = content;
    }

    /** The binary that {@link Symbolizer#find} gives. If there is none, every answer is its miss. */
    public static NativeModule of(Symbolizer symbolizer, BinaryId id) {
        return of(id.name(), () -> symbolizer.find(id));
    }

    /** One that is already open, such as an image in memory. */
    public static NativeModule of(Binary binary) {
        return of(binary.toString(), () -> binary);
    }

    public static NativeModule of(String name, Source source) {
        return new NativeModule(name, new Expiring<>(() -> search(source, binary -> () -> binary), Content::isFound));
    }

    /**
     * Whatever {@link Symbolizer#find} gives at the time, for a path that builds are deployed to. It notices a change within
     * five seconds, and leaves it to the symbolizer to keep the binary. A module that a process has loaded does not change,
     * so use {@link #of(Symbolizer, BinaryId)} for that.
     */
    public static NativeModule following(Symbolizer symbolizer, BinaryId id) {
        return new NativeModule(
                id.name(),
                new Expiring<>(
                        () -> search(() -> symbolizer.find(id), binary -> new WeakReference<>(binary)::get),
                        _ -> false));
    }

    private static Content search(Source source, Function<Binary, Supplier<@Nullable Binary>> holding) {
        try {
            return new Content(holding.apply(source.open()), NOTHING);
        } catch (MissException e) {
            return new Content(Resolution.missed(e.miss()));
        }
    }

    private static NativeModule withoutBinary(String name, Supplier<Resolution> result) {
        return new NativeModule(name, new Expiring<>(() -> new Content(result.get()), _ -> true));
    }

    private record Found(@Nullable Binary binary, Resolution otherwise) {}

    private Found find() {
        while (true) {
            Content known = content.get();
            Binary binary = known.binary().get();
            if (binary != null || !known.isFound()) {
                return new Found(binary, known.otherwise());
            }
            content.expire();
        }
    }

    /** One whose every answer is this miss. */
    public static NativeModule missing(String name, Miss miss) {
        return withoutBinary(name, () -> Resolution.missed(miss));
    }

    /** Generated code, of which only the function's name is known. */
    public static NativeModule generated(String name, Text function) {
        return withoutBinary(name, () -> {
            Frame frame = new Frame(new Subprogram(function, null, null, 0), null, false, Frame.NO_ADDRESS);
            Miss miss = new Miss(Miss.Reason.NO_DEBUG_INFO, "generated code has no lines");
            return new Resolution(List.of(frame), miss);
        });
    }

    /** The vDSO of the kernel that this JVM runs on, which is that of every process like it on this machine. */
    public static NativeModule localVdso(Symbolizer symbolizer) {
        return of(MapsEntry.VDSO, () -> {
            try {
                return symbolizer.open(MapsEntry.VDSO, VdsoImage.ofThisProcess());
            } catch (IOException e) {
                throw new MissException(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage()));
            }
        });
    }

    /** Its path as the process knew it, or what stands for one. */
    public String name() {
        return name;
    }

    /** Empty if it cannot be found, or the code has none. */
    public Optional<Binary> binary() {
        return Optional.ofNullable(find().binary());
    }

    /** Why it has no binary; empty if it has one. */
    public Optional<Miss> miss() {
        return Optional.ofNullable(find().otherwise().miss());
    }

    /** The answer for a link-time address, which a return address is moved back from. */
    public RuntimeResolution resolve(Locator locator, AddressKind kind) {
        return resolve(find(), locator, kind);
    }

    private RuntimeResolution resolve(Found found, Locator locator, AddressKind kind) {
        Binary binary = found.binary();
        if (binary == null) {
            return new RuntimeResolution(equals(NONE) ? null : this, null, found.otherwise());
        }
        try {
            Address address = locate(locator, binary);
            return new RuntimeResolution(this, address, binary.resolve(instructionAt(binary, address, kind)));
        } catch (MissException e) {
            return new RuntimeResolution(this, null, Resolution.missed(e.miss()));
        }
    }

    /** In the order to work on them: those that were worked on last are the likeliest to be in memory still. */
    static List<NativeModule> inTurn(Collection<NativeModule> modules) {
        LongList ages = new LongList();
        List<NativeModule> given = List.copyOf(modules);
        given.forEach(module -> ages.add(~module.lastTurn));
        List<NativeModule> ordered =
                Arrays.stream(RadixSort.order(ages)).mapToObj(given::get).toList();
        ordered.forEach(module -> module.lastTurn = TURNS.incrementAndGet());
        return ordered;
    }

    /** Sets the results at these indexes, whose addresses are all in this module. */
    void resolve(List<ModuleAddress> addresses, IntList indexes, RuntimeResolution[] results) {
        Found found = find();
        Binary binary = found.binary();
        LongList instructions = new LongList();
        IntList waiting = new IntList();
        List<Address> located = new ArrayList<>(indexes.size());
        for (int i = 0; i < indexes.size(); i++) {
            ModuleAddress request = addresses.get(indexes.get(i));
            try {
                Address address = binary == null ? null : locate(request.locator(), binary);
                if (binary == null || address == null || address.section() != null) {
                    results[indexes.get(i)] = resolve(found, request.locator(), request.kind());
                } else {
                    instructions.add(
                            instructionAt(binary, address, request.kind()).value());
                    located.add(address);
                    waiting.add(indexes.get(i));
                }
            } catch (MissException e) {
                results[indexes.get(i)] = new RuntimeResolution(this, null, Resolution.missed(e.miss()));
            }
        }
        List<Resolution> resolved = binary == null ? List.of() : binary.resolve(instructions.toArray());
        for (int i = 0; i < resolved.size(); i++) {
            results[waiting.get(i)] = new RuntimeResolution(this, located.get(i), resolved.get(i));
        }
    }

    private static Address locate(Locator locator, Binary binary) throws MissException {
        try {
            return locator.in(binary);
        } catch (UncheckedIOException e) {
            throw new MissException(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage()));
        }
    }

    private static Address instructionAt(Binary binary, Address address, AddressKind kind) {
        String architecture = binary.architecture();
        // On these the lowest bit of a return address tells the instruction set.
        boolean hasModeBit =
                kind == AddressKind.RETURN && (architecture.equals("arm") || architecture.startsWith("mips"));
        return address.plus(-kind.stepBack() - (hasModeBit ? address.value() & 1 : 0));
    }

    @Override
    public String toString() {
        return name;
    }
}
