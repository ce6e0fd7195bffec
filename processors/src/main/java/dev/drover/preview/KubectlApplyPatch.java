package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.fields.FieldSchema;
import java.util.Collections;
import java.util.List;

/**
 * Computes the patch that kubectl's client-side apply sends: it sets what the manifest has, and drops what only the
 * last applied manifest had. With a schema it is a strategic merge patch, and without one an RFC 7386 merge patch.
 */
final class KubectlApplyPatch {
    private KubectlApplyPatch() {}

    /** Empty if the apply would change nothing. */
    static ObjectNode of(JsonNode last, JsonNode manifest, JsonNode live, FieldSchema schema) {
        return ofMap(last, manifest, live, schema, false);
    }

    private static ObjectNode ofMap(
            JsonNode last, JsonNode manifest, JsonNode live, FieldSchema schema, boolean isUnion) {
        ObjectNode patch = Json.object();
        last.forEachEntry((name, value) -> {
            if (!manifest.has(name) && live.has(name)) {
                patch.putNull(name);
            }
        });
        manifest.forEachEntry((name, value) -> {
            FieldSchema field = schema.child(name);
            JsonNode stored = live.path(name);
            if (value.isObject() && stored.isObject()) {
                ObjectNode inner = ofMap(last.path(name), value, stored, field, field.retainsKeys());
                if (!inner.isEmpty()) {
                    patch.set(name, inner);
                }
            } else if (value.isArray() && stored.isArray() && !field.mergeKey().isEmpty()) {
                putItems(patch, name, new KeyedLists(last.path(name), value, stored, field));
            } else if (!value.equals(stored) && !(value.isNull() && stored.isMissingNode())) {
                patch.set(name, value);
            }
        });
        if (isUnion && !patch.isEmpty()) {
            manifest.propertyStream()
                    .filter(field -> !field.getValue().isNull())
                    .forEach(field -> patch.withArrayProperty("$retainKeys").add(field.getKey()));
        }
        return patch;
    }

    /** Three versions of a list whose items merge by a key. */
    private record KeyedLists(JsonNode last, JsonNode manifest, JsonNode live, FieldSchema schema) {
        List<JsonNode> keys(JsonNode list) {
            return list.valueStream().map(item -> item.path(schema.mergeKey())).toList();
        }

        /** A key may repeat, as one port does for two protocols. Such items pair up in order. */
        JsonNode counterpart(JsonNode list, int index) {
            List<JsonNode> keys = keys(manifest);
            return list.valueStream()
                    .filter(item -> item.path(schema.mergeKey()).equals(keys.get(index)))
                    .skip(Collections.frequency(keys.subList(0, index), keys.get(index)))
                    .findFirst()
                    .orElseGet(MissingNode::getInstance);
        }
    }

    private static void putItems(ObjectNode patch, String name, KeyedLists lists) {
        FieldSchema schema = lists.schema();
        String key = schema.mergeKey();
        List<JsonNode> wanted = lists.keys(lists.manifest());
        List<JsonNode> stored = lists.keys(lists.live());
        if (wanted.stream().anyMatch(JsonNode::isMissingNode)) {
            patch.set(name, lists.manifest()); // The server says what is wrong with it.
            return;
        }
        ArrayNode items = Json.array();
        for (int index = 0; index < wanted.size(); index++) {
            JsonNode item = lists.manifest().path(index);
            JsonNode live = lists.counterpart(lists.live(), index);
            JsonNode last = lists.counterpart(lists.last(), index);
            ObjectNode inner = live.isMissingNode()
                    ? item.deepCopy()
                    : ofMap(last, item, live, schema.item(), schema.retainsKeys());
            if (!inner.isEmpty()) {
                items.add(inner.set(key, wanted.get(index)));
            }
        }
        lists.keys(lists.last()).stream()
                .filter(gone -> !wanted.contains(gone) && stored.contains(gone))
                .forEach(gone -> items.addObject().put("$patch", "delete").set(key, gone));
        if (!items.isEmpty()) {
            patch.set(name, items);
        }
        if (!items.isEmpty()
                || !stored.stream().filter(wanted::contains).toList().equals(wanted)) {
            String order = "$setElementOrder/" + name;
            wanted.forEach(each -> patch.withArrayProperty(order).addObject().set(key, each));
        }
    }

    /** Applies an RFC 7386 merge patch to the target, which it changes and returns. */
    static ObjectNode merge(ObjectNode target, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                target.remove(name);
            } else if (value.isObject()) {
                target.set(name, merge(target.path(name) instanceof ObjectNode map ? map : Json.object(), value));
            } else {
                target.set(name, value);
            }
        });
        return target;
    }
}
