package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A {@code merge} override of ConfigMaps or Deployments. Its effect is spelled out here, and not merged. */
record Tweak(Selector clusters, Sort sort, int value) {
    String yaml() {
        String containers = "[{name: main, env: [{name: TIER, value: t%d}]}]".formatted(value);
        String merge = sort == Sort.CONFIG_MAP
                ? "{data: {tier: t%d}}".formatted(value)
                : "{spec: {replicas: %d, template: {spec: {containers: %s}}}}".formatted(value, containers);
        return "{clusters: %s, objects: {kinds: [%s]}, merge: %s}".formatted(clusters.yaml(), sort.kind, merge);
    }

    void applyTo(ObjectNode body) {
        if (sort == Sort.CONFIG_MAP) {
            body.withObjectProperty("data").put("tier", "t" + value);
            return;
        }
        body.withObjectProperty("spec").put("replicas", value);
        JsonNode variable = body.withArray(Sort.ENV)
                .valueStream()
                .filter(each -> each.path("name").asText().equals("TIER"))
                .findFirst()
                .orElseGet(() -> body.withArray(Sort.ENV).addObject().put("name", "TIER"));
        ((ObjectNode) variable).put("value", "t" + value);
    }
}
