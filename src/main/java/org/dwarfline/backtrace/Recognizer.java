package org.dwarfline.backtrace;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.Symbolizer;
import org.dwarfline.process.AddressKind;

/** Shows a line to the readers that its clues point to. For one text, on one thread. */
final class Recognizer {
    final HotSpotFrames hotSpot;

    private final ModuleFinder modules;
    private final FrameReader markup;
    private final FrameReader tombstones;
    private final FrameReader bare;
    /** The first that finds a frame has the line. */
    private final List<FrameReader> withOffsets;

    Recognizer(Symbolizer symbolizer, List<Path> files, List<String> commandFolders, AddressKind bareKind) {
        modules = new ModuleFinder(symbolizer, files, commandFolders);
        hotSpot = new HotSpotFrames(modules);
        markup = new MarkupFrames(modules);
        tombstones = new TombstoneFrames(modules);
        bare = new BareAddresses(modules, bareKind);
        withOffsets = List.of(
                new SanitizerFrames(modules),
                new KernelFrames(new KernelModules(modules, files, symbolizer.debugDirectories())),
                new GlibcFrames(modules),
                hotSpot);
    }

    List<PendingFrame> read(LogLine line, int clues) {
        List<PendingFrame> sites = new ArrayList<>(1);
        if ((clues & LinePrefilter.MARKUP) != 0) {
            markup.read(line, sites);
        }
        if ((clues & LinePrefilter.TOMBSTONE) != 0 && sites.isEmpty()) {
            tombstones.read(line, sites);
        }
        for (int i = 0; (clues & LinePrefilter.OFFSET) != 0 && sites.isEmpty() && i < withOffsets.size(); i++) {
            withOffsets.get(i).read(line, sites);
        }
        // A crash report is full of numbers, and none of them is a link-time address.
        if (clues == LinePrefilter.BARE && !hotSpot.isWaiting()) {
            bare.read(line, sites);
        }
        return sites;
    }

    /** Makes later frames look at their files afresh. */
    void forgetFiles() {
        modules.forget();
    }
}
