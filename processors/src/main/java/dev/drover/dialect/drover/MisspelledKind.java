package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * A kind or API group in an {@code except} rule that the hub does not serve, and that is nearly one that it does serve.
 * Taken as written, the rule would let through the very objects that its author meant to keep back.
 *
 * @param written the kind as the rule spells it, or the API group if the rule names no kind
 * @param corrected the rule as it was probably meant
 * @param message names both spellings
 */
record MisspelledKind(String written, ObjectRule corrected, String message) {
    /** From this length on, a name two edits away is a misspelling. Role and Route show why shorter ones are not. */
    private static final int LONG_NAME = 10;

    static Stream<MisspelledKind> in(ObjectRule rule, ApiDiscovery discovery) {
        return rule.kinds().isEmpty()
                ? rule.apiGroup().stream().flatMap(group -> ofGroup(rule, group, discovery))
                : rule.unknownKinds(discovery).flatMap(spelling -> ofKind(rule, spelling, discovery));
    }

    private static Stream<MisspelledKind> ofKind(ObjectRule rule, String spelling, ApiDiscovery discovery) {
        return discovery.resources().values().stream()
                .filter(resource -> resembles(spelling, resource))
                .map(ApiResource::kind)
                .filter(kind -> rule.apiGroup().stream().allMatch(group -> resembles(group, kind.group())))
                .sorted(Comparator.comparing(Kind::toString))
                .map(kind -> {
                    ObjectNode fields = rule.fields().tree().put("apiGroup", kind.group());
                    fields.putArray("kinds").add(kind.name());
                    String message = "except names %s, but the hub serves no such kind, and it may mean %s"
                            .formatted(new Kind(rule.apiGroup().orElse(""), spelling), kind);
                    return new MisspelledKind(spelling, ObjectRule.of(fields), message);
                });
    }

    private static Stream<MisspelledKind> ofGroup(ObjectRule rule, String written, ApiDiscovery discovery) {
        if (groups(discovery).anyMatch(written::equalsIgnoreCase)) {
            return Stream.empty();
        }
        Stream<String> similar = groups(discovery).filter(group -> resembles(written, group));
        return similar.sorted().map(group -> {
            ObjectRule corrected = ObjectRule.of(rule.fields().tree().put("apiGroup", group));
            String message = "except names the API group %s, but the hub serves no such group, and it may mean \"%s\"";
            return new MisspelledKind(written, corrected, message.formatted(written, group));
        });
    }

    private static Stream<String> groups(ApiDiscovery discovery) {
        return discovery.resources().keySet().stream().map(Kind::group).distinct();
    }

    private static boolean resembles(String spelling, ApiResource resource) {
        String name = resource.kind().name();
        int edits = name.length() < LONG_NAME ? 1 : 2;
        return resource.isCalled(spelling)
                || isWithin(edits, spelling, name)
                || isWithin(edits, spelling, resource.plural());
    }

    /** Allows only one edit, since real groups can be two apart, as those that end in k8s.io and x-k8s.io are. */
    private static boolean resembles(String written, String group) {
        return isWithin(1, written, group);
    }

    /** An edit adds, drops or replaces a letter, or swaps two neighbours. */
    private static boolean isWithin(int edits, String one, String other) {
        return new DamerauLevenshteinDistance().apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT))
                <= edits;
    }
}
