package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Detects the renders in which a list has one merge key twice, as two {@code env} entries may. Kubernetes stores such a
 * list, but server-side apply refuses it. No custom object has such a list, because its list keys are validated.
 */
public final class RepeatedListKeys {
    /** The built-in lists whose keys no validation keeps unique. */
    private static final Map<String, List<String>> KEYS_BY_LIST = Map.of(
            "env", List.of("name"),
            "ports", List.of("containerPort", "protocol"),
            "imagePullSecrets", List.of("name"),
            "hostAliases", List.of("ip"),
            "secrets", List.of("name"));

    private final Cache<DesiredState.Put, Boolean> known = IdentityCaches.create();

    public boolean areIn(DesiredState.Put put) {
        return !put.isCustom() && known.get(put, same -> areIn(put.body().tree()));
    }

    private static boolean areIn(JsonNode object) {
        return !ObjectKey.of(object).is(Kind.CRD)
                && KEYS_BY_LIST.entrySet().stream()
                        .anyMatch(list -> object.findValues(list.getKey()).stream()
                                .anyMatch(items -> repeats(items, list.getValue())));
    }

    /** An item without the first key belongs to some other list that has the same field name. */
    private static boolean repeats(JsonNode items, List<String> keys) {
        Set<List<String>> seen = new HashSet<>();
        return items.valueStream()
                .filter(item -> item.has(keys.get(0)))
                .anyMatch(item -> !seen.add(
                        keys.stream().map(key -> item.path(key).asText("TCP")).toList()));
    }
}
