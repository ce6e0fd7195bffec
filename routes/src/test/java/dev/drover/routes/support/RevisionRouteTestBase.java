package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.report.rules.Conditions;
import java.util.List;

/** A policy with a rollout whose canary is the edge a, and the steps that tests of its revisions share. */
public abstract class RevisionRouteTestBase extends RolloutRouteTestBase {
    public static final String EXTRA = "ConfigMap/shop/extra";

    private int requests;

    public void setPolicy(String rollout, String more) {
        String spec = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}],"
                + " rollout: {waves: [{matchLabels: {name: a}}], %s}, %s}";
        hub.edit(POLICY, spec.formatted(rollout.isEmpty() ? "soak: 0" : rollout, more));
    }

    /** Delivers red settings everywhere as revision 1, and then gives the rollout these further fields. */
    public void release(String rollout) {
        paint("red");
        setPolicy("", "");
        expectPassed(1);
        setPolicy(rollout, "");
    }

    public void expectPassed(int revision) {
        expectCondition("RollingOut", "False", "Complete", "revision " + revision + " ");
    }

    public void expectCondition(String type, String status, String reason, String message) {
        soon(() -> assertThat(Conditions.describe(Conditions.find(hub.status(POLICY), type)))
                .startsWith(type + " is " + status + ": " + reason + ":")
                .contains(message));
    }

    /** Each stored revision as its number and how many edges are on it, as in {@code 2:3}. */
    public void expectRevisions(String... expected) {
        soon(() -> assertThat(hub.status(POLICY).path("revisions"))
                .extracting(each -> each.path("revision") + ":" + each.path("edges"))
                .containsExactly(expected));
    }

    /** Creates a RolloutRequest with these fields in its spec, and returns its id. */
    public String request(String fields) {
        String id = "RolloutRequest.drover.dev/drover-system/request-" + ++requests;
        String created = Conditions.timestamp(wiring.clock.instant());
        hub.put(id, "{metadata: {creationTimestamp: '%s'}, spec: {policy: shop, %s}}".formatted(created, fields));
        return id;
    }

    /** Drover's answer to a new RolloutRequest, as its result and its message. */
    public String ask(String fields) {
        String id = request(fields);
        eventually(() -> assertThat(hub.status(id).has("result")).isTrue());
        return Json.text(hub.status(id), "result") + ": " + Json.text(hub.status(id), "message");
    }

    /** The ids of the hub's ConfigMaps in drover-system whose names start with this. */
    public List<String> stored(String prefix) {
        return wiring.hubCache.keys(Kind.CONFIG_MAP).stream()
                .filter(key -> key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                        && key.name().startsWith(prefix))
                .map(ObjectKey::id)
                .toList();
    }

    public void joinEdge(String name) {
        edges.connect(name);
        setEdge(name, "");
    }

    public void setEdge(String name, String spec) {
        hub.put(
                "EdgeCluster.drover.dev//" + name,
                "{metadata: {labels: {name: %s}}, spec: {%s}}".formatted(name, spec));
    }

    public void expectOn(String edge, String id, boolean exists) {
        soon(() -> assertThat(edges.get(edge, id).isObject())
                .as("%s on %s", id, edge)
                .isEqualTo(exists));
    }
}
