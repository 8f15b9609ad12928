package org.dwarfline.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            A::operator+;      int A::operator+<int>(int);          true
            operator<;         bool A::operator< <int>(int);        true
            operator<;         bool A::operator<=>(A const&);       false
            operator->;        A::operator->();                     true
            operator[];        A::operator[](int);                  true
            str(const char *); str(char const*);                    true
            str(char*);        str(char const*);                    false
            Gen;               main.Gen[go.shape.int_0];            true
            main.Gen;          main.Gen[go.shape.int_0];            true
            T.M;               main.(*T).M;                         true
            main.(*T).M;       main.(*T).M;                         true
            rintln;            fmt.Println;                         false
            P::t;              <r::m::P as r::m::T>::t;             true
            T::t;              <r::m::P as r::m::T>::t;             true
            """)
    void aQueryFindsTheNamesThatItSpells(String query, String name, boolean isFound) {
        assertThat(FunctionNames.key(query).equals(FunctionNames.key(name))
                        && new FunctionNames(name).matches(new FunctionNames(query)))
                .isEqualTo(isFound);
    }
}
