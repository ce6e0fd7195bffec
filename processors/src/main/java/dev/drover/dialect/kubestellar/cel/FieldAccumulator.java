package dev.drover.dialect.kubestellar.cel;

import dev.drover.dialect.kubestellar.template.GoFloats;
import java.util.Optional;
import java.util.OptionalDouble;

/** Computes one COUNT, SUM, AVG, MIN or MAX of a StatusCollector over the rows of one group, within one run. */
final class FieldAccumulator {
    enum Type {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX
    }

    private final Type type;
    private long count;
    private double sum;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;
    private Optional<String> skipped = Optional.empty();

    FieldAccumulator(Type type) {
        this.type = type;
    }

    void add(String edge, Object subject) {
        OptionalDouble number = OptionalDouble.empty();
        if (subject instanceof Number given) {
            number = OptionalDouble.of(given.doubleValue());
        } else if (subject instanceof String text) {
            number = GoFloats.parse(text);
        }
        if (number.isEmpty()) {
            skipped = skipped.or(() -> Optional.of("the subject is no number on " + edge + ", which is left out"));
            return;
        }
        double value = number.getAsDouble();
        count++;
        sum += value;
        // Unlike Math.min and Math.max these pass over NaN, as upstream does.
        min = value < min ? value : min;
        max = value > max ? value : max;
    }

    Number result() {
        return switch (type) {
            case COUNT -> Long.valueOf(count);
            case SUM -> sum;
            case AVG -> sum / count;
            case MIN -> min;
            case MAX -> max;
        };
    }

    Optional<String> error() {
        return skipped.or(
                () -> type == Type.AVG && count == 0 ? Optional.of("there is nothing to average") : Optional.empty());
    }
}
