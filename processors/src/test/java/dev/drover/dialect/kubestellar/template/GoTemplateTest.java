package dev.drover.dialect.kubestellar.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the supported subset of Go templates, with its errors and limits. */
class GoTemplateTest {
    private static final Map<String, String> PROPERTIES = Map.of(
            "a", "A",
            "b", "B",
            "empty", "",
            "größe", "L",
            "again", "{{ .a }}",
            "secret", "hunter2%d",
            "large", "x".repeat(GoTemplate.MAX_OUTPUT_BYTES / 2));

    private static String expand(String template) {
        ObjectNode copy = Json.object().put("field", template);
        GoTemplate.expandAll(copy, PROPERTIES);
        return copy.path("field").textValue();
    }

    private static void refuses(String template, String cause) {
        assertThatThrownBy(() -> expand(template))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining("/field")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    static Stream<Arguments> valid() {
        return Stream.of(
                arguments("x{{.a}}-{{ .größe }} }}", "xA-L }}"),
                arguments("{{ .again }}", "{{ .a }}"),
                arguments("x \n\t{{- .a -}}\r\n y", "xAy"),
                arguments("x {{/* }} */}} y {{- /* c */ -}} z", "x  yz"),
                arguments("{{\n.a\n}}", "A"),
                arguments("{{ \"{{ }}\\t\\x41\\101\\u00e9\\xc3\\xa9\\U0001F600\\\"\" }}", "{{ }}\tAAéé😀\""),
                arguments("{{ `a\\n\r\n\"` }}", "a\\n\n\""),
                arguments("{{ if .empty }}1{{ else if .a }}2{{ else }}3{{ end }}", "2"),
                arguments("{{ if .empty }}{{ .missing }}{{ else }}3{{ end }}", "3"),
                arguments("{{if(.a)}}{{if not .a}}1{{end}}2{{end}}", "2"),
                arguments("{{ if \"false\" }}1{{ end }}", "1"),
                arguments("{{ eq .a .b \"A\" }} {{ ne .a .a }} {{ eq (not .a) (not .b) }}", "true false true"),
                arguments("{{ eq .a .a (not .a) }}", "true"),
                arguments("{{ or .empty .b .missing }} {{ and .a .b }} [{{ and .empty .missing }}]", "B B []"),
                arguments("{{ .a | or .empty }} {{ .a | or .b }} {{ .a | eq \"A\" | not }}", "A B false"),
                arguments("[{{ index . \"missing\" }}] {{ \"b\" | index . }}", "[] B"),
                arguments("{{ .b | printf \"%s%%%q\" .a }} {{ \"x%%\" | printf }}", "A%\"B\" x%"),
                arguments("{{ printf `%q` \"é \\a\\x00\\x7f\\u00a0\\\\\" }}", "\"é \\a\\x00\\x7f\\u00a0\\\\\""));
    }

    @ParameterizedTest
    @MethodSource("valid")
    void expandsAsGoDoes(String template, String expected) {
        assertThat(expand(template)).isEqualTo(expected);
    }

    static Stream<Arguments> unsupported() {
        return Stream.of(
                arguments("{{ range .a }}{{ end }}", "range is not supported"),
                arguments("{{ with .a }}{{ end }}", "with is not supported"),
                arguments("{{ define \"hunter2\" }}{{ end }}", "define is not supported"),
                arguments("{{ $x := .a }}", "variables"),
                arguments("{{ eq .a 1 }}", "numbers"),
                arguments("{{-.a}}", "trim marker"),
                arguments("{{ .a-}}", "unexpected character"),
                arguments("{{ 'x' }}", "character constants"),
                arguments("{{ eq .a nil }}", "nil is not supported"),
                arguments("{{ true }}", "true is not supported"),
                arguments("{{ len .a }}", "function len"),
                arguments("{{ . }}", "the dot alone"),
                arguments("{{ .a.b }}", "a field of a value"),
                arguments("{{ (.a).b }}", "a field of a value"),
                arguments("{{ index .a .b }}", "must be the dot"),
                arguments("{{ .a .b }}", "only a function takes arguments"),
                arguments("{{ .a | .b }}", "only a function may follow"),
                arguments("{{ not not .a }}", "needs parentheses"),
                arguments("{{ not(.a) }}", "a space is missing"),
                arguments("{{ (.a }}", "parentheses"),
                arguments("{{ }}", "a value is missing"),
                arguments("{{ eq .a }}", "wrong number"),
                arguments("{{ .a | ne .a .b }}", "wrong number"),
                arguments("{{ printf \"hunter2%d\" .a }}", "supports only"),
                arguments("{{ printf \"hunter2%\" }}", "supports only"),
                arguments("{{ printf \"hunter2%s\" }}", "has 0 for 1"),
                arguments("{{ .a | printf \"hunter2\" }}", "has 1 for 0"),
                arguments("{{ \"hunter2\\'\" }}", "bad escape"),
                arguments("{{ \"\\xff\" }}", "not UTF-8"),
                arguments("{{ \"hunter2\n\" }}", "a string is not closed"),
                arguments("{{/* hunter2 */ }}", "a comment must end"),
                arguments("{{ if .a }}{{ else }}{{ else }}{{ end }}", "second else"));
    }

    @ParameterizedTest
    @MethodSource("unsupported")
    void refusesTheRestEvenInABranchNotTaken(String template, String cause) {
        refuses("hunter2 " + template, cause);
        refuses("{{ if .empty }}" + template + "{{ end }}", cause);
    }

    @Test
    void namesTheCauseAndNoValue() {
        refuses("{{ .secret }}{{ .missing }}", "no property missing");
        refuses("{{ eq .secret (not .a) }}", "cannot compare a boolean with a string");
        refuses("{{ printf .secret .a }}", "supports only");
        refuses("{{ printf \"%s\" (not .a) }}", "not a boolean");
        refuses("hunter2\n  {{ if .a }}", "an if has no end (line 2, column 6)");
        refuses("{{ end }}", "end has no if");
        refuses("{{ .a", "an action is not closed");
    }

    @Test
    void expandsValuesAtAnyDepthButNoKeys() {
        ObjectNode copy = (ObjectNode) Json.parse("{\"{{.a}}\": [1, null, {\"x\": \"{{.a}}\"}, \"{{.b}}\"]}");
        GoTemplate.expandAll(copy, PROPERTIES);
        assertThat(copy).isEqualTo(Json.parse("{\"{{.a}}\": [1, null, {\"x\": \"A\"}, \"B\"]}"));
    }

    @Test
    void aFailureNamesItsFieldAndChangesNothing() {
        ObjectNode copy = (ObjectNode) Json.parse("{\"a/b\": [\"{{.a}}\", \"{{.c}}\"]}");
        ObjectNode before = copy.deepCopy();
        assertThatThrownBy(() -> GoTemplate.expandAll(copy, PROPERTIES))
                .hasMessage("the template in /a~1b/1 fails: the edge has no property c");
        assertThat(copy).isEqualTo(before);
    }

    @Test
    void ifsAndParenthesesShareOneDepth() {
        int half = GoTemplate.MAX_DEPTH / 2;
        String deepest = "{{if .a}}".repeat(half) + "{{" + "(".repeat(half) + ".a" + ")".repeat(half) + "}}"
                + "{{end}}".repeat(half);
        assertThat(expand(deepest)).isEqualTo("A");
        refuses("{{if .a}}" + deepest + "{{end}}", "nested over");
        refuses("{{" + "(".repeat(1_000_000), "nested over");
    }

    @Test
    void longChainsTakeNoStack() {
        assertThat(expand("{{if .empty}}" + "{{else if .empty}}".repeat(50_000) + "{{else}}last{{end}}"))
                .isEqualTo("last");
        assertThat(expand("{{.a" + "|not".repeat(200_000) + "}}")).isEqualTo("true");
    }

    @Test
    void theOutputLimitIsForTheWholeObject() {
        ObjectNode copy = Json.object().put("one", "{{.large}}").put("two", "{{.large}}");
        ObjectNode larger = copy.deepCopy().put("three", "{{.a}}");
        GoTemplate.expandAll(copy, PROPERTIES);
        assertThat(copy.path("two").textValue()).hasSize(GoTemplate.MAX_OUTPUT_BYTES / 2);
        assertThatThrownBy(() -> GoTemplate.expandAll(larger, PROPERTIES)).hasMessageContaining("make over");
    }

    @Test
    void whatIsNeverPrintedIsLimitedToo() {
        refuses("{{ .a" + " | printf `%q`".repeat(100) + " | not }}", "make over");
        refuses("{{ .large" + " | printf `%s`".repeat(10_000) + " | not }}", "handle over");
        refuses("{{ eq .large .large }}".repeat(10_000), "handle over");
    }

    @Test
    void aPropertyIsAGoIdentifier() {
        assertThat(Stream.of("a", "_", "a1", "größe", "end", "nil")).allMatch(GoTemplate::isProperty);
        assertThat(Stream.of("", "1a", "a-b", "a.b", "a$", "type", "fallthrough"))
                .noneMatch(GoTemplate::isProperty);
    }
}
