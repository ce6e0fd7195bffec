package dev.drover.dialect.kubestellar.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Checks random Go templates against a model, and random text for safe errors. */
class GoTemplateFuzzTest {
    static final Map<String, String> PROPERTIES = Map.of("a", "hunter2", "b", "B\"", "e", "");

    private static final List<String> TOKENS =
            List.of(("{{,{{,}},}},{{- , -}},/*,*/, , , ,\n,.a,.e,.x,.,(,),|,if ,else,end,eq,ne,and,or,not,index,printf,"
                            + "\",`,\\,\\x4,\\u00e9,\\1,%,%s,%q,\"%s\",-,1,$,é,😀,range,{{end}},{{else}},{{if .a}}")
                    .split(",", -1));

    /** Source with its meaning, built together, so that the model needs no parser. */
    record Sample(String source, Object value) {
        boolean isTrue() {
            return !value.equals("") && !value.equals(false);
        }
    }

    @Property(seed = "21", tries = 2000)
    void aValidTemplateMeansWhatTheModelSays(@ForAll Random random) {
        Sample sample = template(random, 3);
        assertThat(expand(sample.source())).as(sample.source()).isEqualTo(sample.value());
    }

    @Property(seed = "22", tries = 5000)
    void anyOtherInputGivesAResultOrAOneLineErrorWithoutValues(@ForAll Random random) {
        String source = random.nextBoolean() ? randomTokens(random) : mutant(random);
        Throwable failure = catchThrowable(() -> assertThat(expand(source)).isNotNull());
        if (failure != null) {
            assertThat(failure)
                    .as(source)
                    .isInstanceOf(DroverException.class)
                    .hasMessageNotContaining("\n")
                    .hasMessageNotContaining("hunter2");
        }
    }

    static String expand(String source) {
        ObjectNode copy = Json.object().put("field", source);
        GoTemplate.expandAll(copy, PROPERTIES);
        return copy.path("field").textValue();
    }

    static String randomTokens(Random random) {
        StringBuilder source = new StringBuilder("{{");
        random.ints(random.nextInt(10), 0, TOKENS.size()).forEach(index -> source.append(TOKENS.get(index)));
        return source + (random.nextBoolean() ? "}}" : "");
    }

    static String mutant(Random random) {
        StringBuilder source = new StringBuilder(template(random, 1).source());
        int at = random.nextInt(source.length());
        String token = random.nextBoolean() ? "" : TOKENS.get(random.nextInt(TOKENS.size()));
        return source.replace(at, at + random.nextInt(3), token).toString();
    }

    static Sample template(Random random, int depth) {
        Sample term = random.nextBoolean() ? string(random, depth) : any(random, depth);
        int shape = random.nextInt(depth == 0 ? 3 : 6);
        if (shape < 3) {
            return List.of(
                            new Sample("< {{" + term.source() + "}} >", "< " + term.value() + " >"),
                            new Sample("< \n{{- " + term.source() + " -}}\t >", "<" + term.value() + ">"),
                            new Sample("<{{/* " + term.source() + " */}}>", "<>"))
                    .get(shape);
        }
        Sample one = template(random, depth - 1);
        Sample two = template(random, depth - 1);
        if (shape == 3) {
            return new Sample(one.source() + two.source(), one.value() + "" + two.value());
        }
        Sample second = any(random, depth - 1);
        String middle = shape == 4 ? "{{ else }}" : "{{else if " + second.source() + "}}";
        Object otherwise = shape == 4 || second.isTrue() ? two.value() : "";
        return new Sample(
                "{{ if " + term.source() + " }}" + one.source() + middle + two.source() + "{{end}}",
                term.isTrue() ? one.value() : otherwise);
    }

    private static Sample any(Random random, int depth) {
        if (depth == 0) {
            return string(random, 0);
        }
        Sample one = any(random, depth - 1);
        Sample two = any(random, depth - 1);
        Sample left = string(random, depth - 1);
        Sample right = string(random, depth - 1);
        return switch (random.nextInt(5)) {
            case 0 -> call(random, "not", one, !one.isTrue());
            case 1 -> call(random, "and " + one.source(), two, one.isTrue() ? two.value() : one.value());
            case 2 -> call(random, "or " + one.source(), two, one.isTrue() ? one.value() : two.value());
            case 3 -> call(random, "ne " + left.source(), right, !left.value().equals(right.value()));
            default ->
                call(
                        random,
                        "eq " + left.source() + " .e",
                        right,
                        !left.isTrue() || left.value().equals(right.value()));
        };
    }

    private static Sample string(Random random, int depth) {
        if (depth == 0) {
            return List.of(
                            new Sample(".a", "hunter2"),
                            new Sample(".b", "B\""),
                            new Sample(".e", ""),
                            new Sample("\"\\x61\"", "a"),
                            new Sample("`}}\\`", "}}\\"))
                    .get(random.nextInt(5));
        }
        Sample one = string(random, depth - 1);
        Sample two = string(random, random.nextInt(depth));
        String quoted = '"' + two.value().toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        return random.nextInt(3) == 0
                ? call(
                        random,
                        "index .",
                        one,
                        PROPERTIES.getOrDefault(one.value().toString(), ""))
                : call(random, "printf \"%s%%%q\" " + one.source(), two, one.value() + "%" + quoted);
    }

    private static Sample call(Random random, String start, Sample last, Object value) {
        String source = random.nextBoolean() ? start + " " + last.source() : last.source() + " | " + start;
        return new Sample("(" + source + ")", value);
    }
}
