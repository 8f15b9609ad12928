package org.dwarfline.internal.object;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PltStubsTest {
    private static final String LIBRARY = " -O2 -shared -fPIC -nostdlib testdata/profile/calls.c ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc" + LIBRARY,
                "gcc" + LIBRARY + "-fcf-protection -Wl,-z,ibtplt",
                "clang" + LIBRARY + "-fuse-ld=lld",
                "clang --target=aarch64-linux-gnu" + LIBRARY + "-fuse-ld=lld",
                "clang --target=aarch64-linux-gnu" + LIBRARY
                        + "-fuse-ld=lld -mbranch-protection=standard -Wl,-z,pac-plt"
            })
    void namesEachStubAsObjdumpDoes(String compiler) throws IOException {
        Fixture library = Fixture.compile(compiler);
        String objdump = compiler.startsWith("gcc") ? "objdump" : "llvm-objdump";
        List<MatchResult> labels = Pattern.compile("(?m)^(\\p{XDigit}+) <(\\w+)@plt>:")
                .matcher(Tools.run(objdump + " -d", library.path()))
                .results()
                .toList();
        assertThat(labels).hasSize(3);
        try (ModuleImage image = ModuleImage.open(library.path(), null)) {
            PltStubs stubs = new PltStubs(image);
            for (MatchResult label : labels) {
                assertThat(stubs.targetAt(Long.parseLong(label.group(1), 16))).isEqualTo(label.group(2));
                assertThat(stubs.targetAt(Long.parseLong(label.group(1), 16) + 4))
                        .isEqualTo(label.group(2));
            }
            assertThat(stubs.targetAt(library.section(".plt").span().start() + 8))
                    .isNull();
            assertThat(stubs.targetAt(library.symbol("calls").start())).isNull();
        }
    }
}
