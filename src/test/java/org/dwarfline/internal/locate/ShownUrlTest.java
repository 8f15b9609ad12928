package org.dwarfline.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShownUrlTest {
    @ParameterizedTest
    @CsvSource({
        "http://me:secret@host/a, http://host/a",
        "http://me:se/cret@host/a, http://host/a",
        "http://me:secret@host/a@b/c, http://host/a@b/c",
        "http://host:8002/a@b/c, http://host:8002/a@b/c"
    })
    void noPasswordIsShown(String url, String shown) {
        assertThat(new Download(url, Map.of(), (_, _, _) -> {}).shownUrl()).isEqualTo(shown);
    }
}
