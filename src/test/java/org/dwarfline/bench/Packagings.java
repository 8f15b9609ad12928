package org.dwarfline.bench;

import java.io.IOException;
import org.dwarfline.testing.Tools;

/** What split and shared debug information cost. */
final class Packagings extends Part {

    @Override
    void measure() throws IOException {
        line("| debug information, 100,000 addresses | time, against the same program built whole |");
        line("|---|--:|");
        packaging("2,000 `.dwo` files", "dwo", "whole");
        packaging("a `.dwp` of those", "dwp", "whole");
        packaging("python after dwz", "dwz", "python");
    }

    private void packaging(String label, String name, String whole) throws IOException {
        Race race = Race.run(
                        Tools.words(OURS, corpus.resolve(whole)),
                        Tools.words(OURS, corpus.resolve(name)),
                        corpus.resolve(whole + ".100000"),
                        7)
                .orElseThrow();
        line("| %s | %.2fx |".formatted(label, race.speedUp()));
    }
}
