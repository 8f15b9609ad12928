package org.dwarfline.backtrace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.Binary;
import org.dwarfline.backtrace.ModuleCode.Site;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.Address;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/**
 * Places a run of frames that have only run-time addresses: by what the user said of the process, or else by what the
 * stack proves. Code moves by whole pages, so an address's last twelve bits are the same in the file. One frame whose
 * function is known then gives the bias, which is the distance that the file was moved by.
 */
final class LoadAddresses {
    static final long PAGE_MASK = 0xfff;
    static final ModuleAddress UNNAMED = nowhere("the program", Miss.Reason.NO_BINARY, "the text does not name it");

    private static final ModuleAddress ELSEWHERE =
            nowhere("other modules", Miss.Reason.NOT_MAPPED, "the address is in no file whose load address is known");

    /** Where Valgrind loads a position-independent program. */
    private static final long VALGRIND_BIAS = 0x108000;

    /** The weight of evidence that proves a bias. A function's name alone has half of it. */
    private static final int PROOF = 2;

    private static final int MAX_CANDIDATES = 64;
    private static final int MAX_FUNCTION_SIZE = 1 << 16;

    private record Placement(NativeModule module, Binary binary, long bias, int score) {
        boolean holds(Unplaced frame) {
            return binary.loadedRange().contains(frame.address().value() - bias);
        }
    }

    private final List<PendingFrame> run;
    private final NamedModules modules;
    private final Map<NativeModule, List<Placement>> placements = new HashMap<>();

    private LoadAddresses(List<PendingFrame> run, NamedModules modules) {
        this.run = run;
        this.modules = modules;
    }

    /** Gives an address and a module to each frame that is {@link Unplaced}. */
    static void place(List<PendingFrame> run, NamedModules modules) {
        LoadAddresses proofs = null;
        for (PendingFrame frame : run) {
            if (frame.unplaced instanceof Unplaced unplaced && !frame.isWithdrawn) {
                proofs = proofs != null ? proofs : new LoadAddresses(run, modules);
                ModuleAddress found = proofs.place(unplaced);
                ModuleAddress checked = new ModuleAddress(
                        found.module(),
                        binary -> SymbolChecks.confirmed(
                                binary, found.locator().in(binary), unplaced.symbol(), unplaced.distance()),
                        found.kind());
                frame.module = found.module().name();
                frame.address = unplaced.distance() == Unplaced.UNKNOWN ? () -> found : () -> checked;
            }
        }
    }

    private static ModuleAddress nowhere(String module, Miss.Reason reason, String detail) {
        return ModuleAddress.of(
                NativeModule.missing(module, new Miss(reason, detail)), Address.of(0), AddressKind.EXACT);
    }

    private ModuleAddress place(Unplaced frame) {
        AddressSpace space = modules.settings.space();
        if (space != null
                && space.mappingAt(frame.address(), AddressSpace.LATEST).isPresent()) {
            ModuleAddress located = space.locate(frame.address(), AddressSpace.LATEST);
            return new ModuleAddress(modules.givenInPlaceOf(located.module()), located.locator(), located.kind());
        }
        List<NativeModule> candidates =
                frame.path() != null ? List.of(modules.program(frame.path())) : modules.givenModules();
        List<Placement> holding = new ArrayList<>(1);
        boolean isAnyPlaced = space != null;
        for (NativeModule module : candidates) {
            for (Placement placement : placements.computeIfAbsent(module, this::placementsOf)) {
                isAnyPlaced = true;
                if (placement.holds(frame)) {
                    holding.add(placement);
                }
            }
        }
        holding.sort(Comparator.comparingInt(Placement::score).reversed());
        if (holding.size() == 1 || (holding.size() > 1 && holding.get(0).score > holding.get(1).score)) {
            Placement best = holding.getFirst();
            modules.markUsed(best.binary);
            return ModuleAddress.of(
                    best.module,
                    Address.of(frame.address().value() - best.bias),
                    frame.address().kind());
        }
        if (isAnyPlaced && holding.isEmpty() && frame.path() == null) {
            return ELSEWHERE;
        }
        if (candidates.isEmpty()) {
            return UNNAMED;
        }
        NativeModule first = candidates.getFirst();
        first.binary().ifPresent(modules::markUsed);
        return first.binary().isEmpty()
                ? ModuleAddress.of(first, Address.of(0), AddressKind.EXACT)
                : nowhere(
                        first.name(),
                        Miss.Reason.UNKNOWN_LOAD_ADDRESS,
                        "its load address is unknown, and the stack does not prove it");
    }

    /** There are several if the run holds the stacks of several processes. */
    private List<Placement> placementsOf(NativeModule module) {
        Binary binary = module.binary().orElse(null);
        if (binary == null) {
            return List.of();
        }
        if (modules.settings.loadAddress() instanceof Long stated
                && modules.mainProgram().binary().equals(module.binary())) {
            return List.of(new Placement(module, binary, stated - firstPage(binary), Integer.MAX_VALUE));
        }
        List<PendingFrame> frames = run.stream()
                .filter(frame -> frame.unplaced != null
                        && (frame.unplaced.path() == null
                                || modules.program(frame.unplaced.path())
                                        .binary()
                                        .equals(module.binary())))
                .toList();
        Map<Long, Integer> weights = weights(module, binary, frames);
        List<Placement> proved = new ArrayList<>();
        weights.entrySet().stream()
                .sorted(Map.Entry.<Long, Integer>comparingByValue().reversed())
                .limit(MAX_CANDIDATES)
                .forEach(weight -> {
                    int score = weight.getValue()
                            + callsFollowed(new Placement(module, binary, weight.getKey(), 0), frames);
                    if (Math.max(score, weight.getValue()) >= PROOF) {
                        proved.add(new Placement(module, binary, weight.getKey(), score));
                    }
                });
        return proved;
    }

    static long firstPage(Binary binary) {
        return binary.loadedRange().start() & ~PAGE_MASK;
    }

    /** Each bias that something speaks for. */
    private Map<Long, Integer> weights(NativeModule module, Binary binary, List<PendingFrame> frames) {
        Map<Long, Integer> weights = new LinkedHashMap<>();
        boolean isMovable = binary.isPositionIndependent();
        if (!isMovable) {
            weights.put(0L, PROOF);
        }
        Set<Unplaced> seen = new HashSet<>();
        PendingFrame caller = null;
        for (PendingFrame frame : frames.reversed()) {
            Unplaced unplaced = frame.unplaced;
            // Rust ends a stack with an address of 0.
            if (unplaced == null || unplaced.address().value() == 0) {
                continue;
            }
            long address = unplaced.address().value();
            if (frame.format == BacktraceFormat.BOOST
                    && Unsigned.less(address, binary.loadedRange().end() - firstPage(binary))) {
                weights.put(-firstPage(binary), PROOF);
            }
            if (isMovable
                    && frame.format == BacktraceFormat.VALGRIND
                    && binary.hasSection(".interp")
                    && !isLibrary(module)) {
                weights.put(VALGRIND_BIAS, PROOF);
            }
            if (isMovable && frame.rule != Rule.ALONE && (caller == null || !caller.continues(frame))) {
                addEntryPoint(module, binary, returnAddress(frame, unplaced), weights);
            }
            if (isMovable && seen.add(unplaced)) {
                addSymbol(binary, unplaced, weights);
            }
            caller = frame;
        }
        return weights;
    }

    /** The C library can be run, and so has an interpreter too. */
    private static boolean isLibrary(NativeModule module) {
        return module.name().endsWith(".so") || module.name().contains(".so.");
    }

    private static long returnAddress(PendingFrame frame, Unplaced unplaced) {
        return unplaced.address().value() + (frame.rule == Rule.MOVED_BACK ? 1 : 0);
    }

    /** The main thread's last frame returns into _start, which one instruction then ends. */
    private void addEntryPoint(NativeModule module, Binary binary, long address, Map<Long, Integer> weights) {
        for (SymbolMatch entry : binary.symbolsNamed("_start")) {
            long distance = (address - entry.start().value()) & PAGE_MASK;
            long link = entry.start().value() + distance;
            Site site = distance <= entry.size() ? modules.code.siteAt(module, link) : Site.NO_CALL;
            long lastInstruction = binary.architecture().equals("x86_64") ? 1 : Integer.BYTES;
            if (site == Site.AFTER_CALL || (site == Site.UNKNOWN && distance == entry.size() - lastInstruction)) {
                weights.merge(address - link, PROOF, Integer::sum);
            }
        }
    }

    private static void addSymbol(Binary binary, Unplaced frame, Map<Long, Integer> weights) {
        for (SymbolMatch match : SymbolChecks.named(binary, frame.symbol())) {
            long biasAtStart = frame.address().value() - match.start().value();
            long first = biasAtStart & PAGE_MASK;
            if (frame.distance() != Unplaced.UNKNOWN) {
                if ((frame.distance() & PAGE_MASK) == first) {
                    weights.merge(biasAtStart - frame.distance(), PROOF, Integer::sum);
                }
                continue;
            }
            for (long distance = first;
                    distance <= Unsigned.min(match.size(), MAX_FUNCTION_SIZE);
                    distance += PAGE_MASK + 1) {
                weights.merge(biasAtStart - distance, 1, Integer::sum);
            }
        }
    }

    /** How many more of the return addresses that it holds follow a call than do not. */
    private int callsFollowed(Placement placement, List<PendingFrame> frames) {
        Set<Long> seen = new HashSet<>();
        int balance = 0;
        for (PendingFrame frame : frames) {
            if (frame.unplaced instanceof Unplaced unplaced
                    && (frame.rule == Rule.MOVED_BACK || unplaced.address().kind() == AddressKind.RETURN)
                    && placement.holds(unplaced)
                    && seen.add(unplaced.address().value())) {
                balance += switch (modules.code.siteAt(
                        placement.module, returnAddress(frame, unplaced) - placement.bias)) {
                    case AFTER_CALL -> 1;
                    case NO_CALL -> -1;
                    case UNKNOWN -> 0;
                };
            }
        }
        return balance;
    }
}
