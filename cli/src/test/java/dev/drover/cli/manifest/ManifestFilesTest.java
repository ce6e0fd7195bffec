package dev.drover.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.preview.InputManifest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestFilesTest {
    private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    private static final String YAML = HEAD + "data:\n  page: |\n    Grüße\n    two\n";
    private static final String JSON = """
            {"apiVersion":"v1","data":{"page":"Grüße\\ntwo\\n"},"kind":"ConfigMap","metadata":{"name":"a"}}""";

    private static List<InputManifest> read(InputStream in) {
        return new ManifestFiles(in, false).read(List.of(Path.of("-")));
    }

    private static List<InputManifest> read(String text) {
        return read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    static Stream<String> forms() {
        return Stream.of(
                YAML,
                JSON,
                "\uFEFF" + YAML.replace("\n", "\r\n"),
                "\uFEFF" + JSON.replace(",", ",\r\n\t"),
                "---\n# Source: empty.yaml\n---\n" + YAML + "...\n---\n",
                JSON + "\n---\n",
                "[" + JSON + "]",
                "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" + JSON + "]}",
                "kind: List\nitems:\n- " + JSON,
                "{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a},"
                        + " data: {page: \"Grüße\\ntwo\\n\"}}]}");
    }

    @ParameterizedTest
    @MethodSource("forms")
    void everyFormGivesTheSameObject(String text) {
        assertThat(read(text)).extracting(each -> each.object().text()).containsExactly(JSON);
    }

    @Test
    void utf16WithAByteOrderMarkIsRead() {
        assertThat(read(new ByteArrayInputStream(YAML.getBytes(StandardCharsets.UTF_16))))
                .extracting(each -> each.object().text())
                .containsExactly(JSON);
    }

    @Test
    void eachOfSeveralDocumentsKnowsItsLine() {
        assertThat(read(HEAD + "---\n" + HEAD))
                .extracting(InputManifest::where)
                .containsExactly("standard input, line 1", "standard input, line 5");
        assertThat(read(JSON + "\n" + JSON)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0644                        | 420
            0x1F                        | 31
            1_000                       | 1000
            2.0                         | 2
            0.5                         | 0.5
            yes                         | true
            Off                         | false
            'yes'                       | "yes"
            !!str 12                    | "12"
            ~                           | null
            1.2.3                       | "1.2.3"
            12:30                       | "12:30"
            2024-01-02                  | "2024-01-02"
            [&b {p: 1, q: 2}, {<<: *b, q: 3}] | [{"p":1,"q":2},{"p":1,"q":3}]
            """)
    void valuesAreTypedAsKubectlTypesThem(String yaml, String json) {
        JsonNode object = read(HEAD + "value: " + yaml).get(0).object().tree();
        assertThat(Json.write(object.path("value"))).isEqualTo(json);
    }

    @Test
    void aFolderGivesItsManifestsInOrderAndItsFoldersOnlyOnRequest(@TempDir Path folder) throws IOException {
        Files.createDirectories(folder.resolve("inner"));
        for (String name : List.of("b.YAML", "a.Json", "notes.md", ".hidden.yaml", "inner/c.yml")) {
            Files.writeString(folder.resolve(name), JSON);
        }
        Function<Boolean, Stream<String>> names =
                isRecursive -> new ManifestFiles(InputStream.nullInputStream(), isRecursive)
                        .read(List.of(folder)).stream().map(each -> each.where().replace(folder + "/", ""));

        assertThat(names.apply(false)).containsExactly("a.Json, line 1", "b.YAML, line 1");
        assertThat(names.apply(true)).hasSize(3).endsWith("inner/c.yml, line 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            data: {key: *hunter2}               | line 4: an alias has no anchor
            data: {key: "hunter2                | line 4: this is not valid YAML
            data: {key: "hunter2\\q"}           | line 4: this is not valid YAML
            data: {hunter2: a, hunter2: b}      | line 4: this key is in its map twice
            data: {key: {{ hunter2 }} }         | line 4: a key must be text
            data: &hunter2 [*hunter2]           | line 4: an alias has no anchor
            --- hunter2                         | line 4: this is no Kubernetes object
            --- {apiVersion: v1, kind: hunter2} | it has no metadata.name
            --- {apiVersion: v1, kind: A, metadata: {name: a, namespace: a/b}} | line 4: its metadata.namespace is wrong
            --- {apiVersion: v1, kind: A, metadata: {name: ..}}                | line 4: its metadata.name is wrong
            """)
    void aMistakeIsPlacedAndNotQuoted(String tail, String message) {
        assertThatThrownBy(() -> read(HEAD + tail))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aMistakeInJsonIsPlacedPastItsTabs() {
        assertThatThrownBy(() -> read("{\n\t\"a\": 1,\n\t\"b\": \"hunter2\" \"c\"\n}"))
                .hasMessageContaining("line 3")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void inputWithNoObjectIsRefused() {
        assertThatThrownBy(() -> read("# nothing\n---\n")).hasMessageContaining("holds no object");
    }

    @Test
    void anEndlessInputIsRefused() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] into, int from, int length) {
                return length;
            }
        };
        assertThatThrownBy(() -> read(endless)).hasMessageContaining("larger than 64 MiB");
    }

    static Stream<String> runaways() {
        String laughs = IntStream.range(1, 30)
                .mapToObj(level -> "a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ",").repeat(9)))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        String tower = IntStream.range(1, 600)
                .mapToObj(level -> "a%d: &a%d [*a%d]\n".formatted(level, level, level - 1))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        return Stream.of(
                laughs,
                tower,
                "a: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(1000) + "]",
                "[".repeat(100_000),
                "a: " + "[".repeat(100_000),
                "- ".repeat(100_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("runaways")
    void runawayNestingAndAliasesAreRefused(String text) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(DroverException.class).hasMessageContaining("nests more");
    }

    @Test
    void anObjectThatIsTooLargeIsNamedWithTheLimit() {
        assertThatThrownBy(() -> read(HEAD + "a: " + "x".repeat(21_000_000)))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining("line 1: this object is larger than 16 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "ab"})
    void aLongTextIsReadWhereverItsCharactersFallInTheParsersBuffer(String key) {
        String value = "😀".repeat(2_200_000);

        JsonNode object = read(HEAD + key + ": " + value).get(0).object().tree();

        assertThat(object.path(key).asText().equals(value)).isTrue();
    }
}
