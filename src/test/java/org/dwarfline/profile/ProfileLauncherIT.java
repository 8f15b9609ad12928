package org.dwarfline.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileLauncherIT {
    @Test
    void readsJfrWithTheLaunchersJavaOptions(@TempDir Path folder) throws IOException {
        Fixture library = Fixture.compile("gcc -g -O2 -shared -fPIC testdata/profile/spin.c");
        Path recording = Recordings.jfr(folder, library.path());
        assertThat(Tools.run("target/dwarfline/bin/dwarfline profile", recording))
                .contains("Spin.main;Spin.spin;Java_Spin_spin;stir_[i] ");
    }
}
