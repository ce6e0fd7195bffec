package dev.drover.dialect.kubestellar.template;

import dev.drover.core.DroverException;
import dev.drover.dialect.kubestellar.template.TemplatePart.Branch;
import dev.drover.dialect.kubestellar.template.TemplatePart.Builtin;
import dev.drover.dialect.kubestellar.template.TemplatePart.Call;
import dev.drover.dialect.kubestellar.template.TemplatePart.Conditional;
import dev.drover.dialect.kubestellar.template.TemplatePart.Field;
import dev.drover.dialect.kubestellar.template.TemplatePart.Literal;
import dev.drover.dialect.kubestellar.template.TemplatePart.Pipe;
import dev.drover.dialect.kubestellar.template.TemplatePart.Print;
import dev.drover.dialect.kubestellar.template.TemplatePart.Term;
import dev.drover.dialect.kubestellar.template.TemplatePart.Verbatim;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates the parsed Go templates of one object, on one thread. The templates share limits on output and work. */
final class TemplateEvaluator {
    private record Value(String text, boolean isBoolean) {
        static Value of(String text) {
            return new Value(text, false);
        }

        static Value of(boolean truth) {
            return new Value(Boolean.toString(truth), true);
        }

        boolean isTrue() {
            return isBoolean ? text.equals("true") : !text.isEmpty();
        }
    }

    private final Map<String, String> properties;
    private long printed;
    private long work;

    TemplateEvaluator(Map<String, String> properties) {
        this.properties = properties;
    }

    String expand(List<TemplatePart> parts) {
        StringBuilder output = new StringBuilder();
        run(parts, output);
        return output.toString();
    }

    private void run(List<TemplatePart> parts, StringBuilder output) {
        for (TemplatePart part : parts) {
            if (part instanceof Verbatim verbatim) {
                print(verbatim.text(), output);
            } else if (part instanceof Print print) {
                print(value(print.term()).text(), output);
            } else {
                run(chosen((Conditional) part), output);
            }
        }
    }

    private List<TemplatePart> chosen(Conditional conditional) {
        for (Branch branch : conditional.branches()) {
            if (value(branch.condition()).isTrue()) {
                return branch.body();
            }
        }
        return conditional.otherwise();
    }

    private Value value(Term term) {
        if (term instanceof Literal literal) {
            return Value.of(literal.text());
        }
        if (term instanceof Field field) {
            String value = properties.get(field.name());
            if (value == null) {
                throw new DroverException("the edge has no property " + TemplateScanner.shorten(field.name()));
            }
            return Value.of(value);
        }
        if (term instanceof Pipe pipe) {
            Value value = value(pipe.first());
            for (Call stage : pipe.stages()) {
                value = call(stage, value);
            }
            return value;
        }
        return call((Call) term, null);
    }

    private Value call(Call call, @Nullable Value piped) {
        Builtin function = call.function();
        List<Value> values = new ArrayList<>();
        for (Term argument : call.arguments()) {
            Value value = value(argument);
            if (function == (value.isTrue() ? Builtin.OR : Builtin.AND)) {
                return value;
            }
            values.add(value);
        }
        if (piped != null) {
            values.add(piped);
        }
        Value first = values.get(0);
        List<Value> rest = values.subList(1, values.size());
        return switch (function) {
            case AND, OR -> values.get(values.size() - 1);
            case NOT -> Value.of(!first.isTrue());
            case EQ -> Value.of(rest.stream().anyMatch(other -> same(first, other, "eq")));
            case NE -> Value.of(!same(first, rest.get(0), "ne"));
            case INDEX -> Value.of(properties.getOrDefault(read(first, "index"), ""));
            case PRINTF -> Value.of(printf(read(first, "printf"), rest));
        };
    }

    private boolean same(Value one, Value other, String function) {
        if (one.isBoolean() != other.isBoolean()) {
            throw new DroverException(function + " cannot compare a boolean with a string");
        }
        spend(Math.min(one.text().length(), other.text().length()));
        return one.equals(other);
    }

    private String printf(String format, List<Value> values) {
        GoStrings.formatError(format, values.size()).ifPresent(cause -> {
            throw new DroverException(cause);
        });
        StringBuilder result = new StringBuilder();
        Iterator<Value> unused = values.iterator();
        int at = 0;
        while (at < format.length()) {
            char next = format.charAt(at++);
            if (next != '%') {
                result.append(next);
            } else {
                switch (format.charAt(at++)) {
                    case 's' -> result.append(read(unused.next(), "printf"));
                    case 'q' -> result.append(GoStrings.quote(read(unused.next(), "printf")));
                    default -> result.append('%');
                }
            }
            requireRoom(result.length());
        }
        spend(result.length());
        return result.toString();
    }

    private String read(Value value, String function) {
        if (value.isBoolean()) {
            throw new DroverException(function + " takes strings, not a boolean");
        }
        spend(value.text().length());
        return value.text();
    }

    private void print(String text, StringBuilder output) {
        printed += text.getBytes(StandardCharsets.UTF_8).length;
        requireRoom(printed);
        output.append(text);
    }

    private static void requireRoom(long size) {
        if (size > GoTemplate.MAX_OUTPUT_BYTES) {
            throw new DroverException("the object's templates make over " + GoTemplate.MAX_OUTPUT_BYTES + " bytes");
        }
    }

    private void spend(int characters) {
        work += characters;
        if (work > GoTemplate.MAX_WORK) {
            throw new DroverException(
                    "the object's template functions handle over " + GoTemplate.MAX_WORK + " characters");
        }
    }
}
