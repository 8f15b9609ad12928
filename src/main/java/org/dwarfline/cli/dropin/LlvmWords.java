package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.io.FileSource;

/** The arguments that LLVM's tools take from the environment and from files. */
final class LlvmWords {
    private static final String VARIABLE = "LLVM_SYMBOLIZER_OPTS";
    private static final int MAX_FILE_SIZE = 16 << 20;
    private static final int MAX_FILES = 64;

    private LlvmWords() {}

    /** The variable's words come first, so that the given ones override them. {@code @FILE} stands for a file's words. */
    static List<String> expand(List<String> given, Map<String, String> environment) throws IOException {
        List<String> words = split(environment.getOrDefault(VARIABLE, ""));
        words.addAll(given);
        for (int at = 0, files = 0; at < words.size(); ) {
            String word = words.get(at);
            if (!word.startsWith("@") || !Files.isRegularFile(Path.of(word.substring(1)))) {
                at++;
            } else if (++files > MAX_FILES) {
                throw new IOException(
                        word + ": more than " + MAX_FILES + " files of arguments, or one that names itself");
            } else {
                String text = new String(
                        FileSource.readAll(Path.of(words.remove(at).substring(1)), MAX_FILE_SIZE),
                        StandardCharsets.UTF_8);
                words.addAll(at, split(Strings.CS.removeStart(text, "\ufeff")));
            }
        }
        return words;
    }

    /** As a shell does, except that a backslash escapes inside either kind of quotes too. */
    private static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\\' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (quote != 0 || !Character.isWhitespace(c)) {
                word.append(c);
            } else if (!word.isEmpty()) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        if (!word.isEmpty()) {
            words.add(word.toString());
        }
        return words;
    }
}
