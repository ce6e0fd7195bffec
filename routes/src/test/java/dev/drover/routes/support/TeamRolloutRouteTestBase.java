package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** The team of the namespace shop, with a grant for every edge, and a TeamPropagation whose canary is the edge a. */
public abstract class TeamRolloutRouteTestBase extends RevisionRouteTestBase {
    public static final String TEAM_POLICY = "TeamPropagation.drover.dev/shop/shop";
    public static final String CANARY = "waves: [{matchLabels: {name: a}}]";

    private int requests;

    @BeforeEach
    void grantEveryEdge() {
        grant("shop", "a, b, c");
    }

    public static String on(String edgeNames) {
        return "{matchExpressions: [{key: name, operator: In, values: [%s]}]}".formatted(edgeNames);
    }

    public void grant(String team, String edgeNames) {
        hub.put(
                "EdgeGrant.drover.dev//" + team,
                "spec: {namespaces: [%s], clusters: %s}".formatted(team, on(edgeNames)));
    }

    /** Gives the team's policy a rollout with these further fields. */
    public void setTeamRollout(String fields) {
        hub.edit(TEAM_POLICY, "spec: {rollout: {%s, %s}}".formatted(CANARY, fields));
    }

    /** Delivers red settings as the team's revision 1, and then makes the second wave wait for an approval. */
    public void releaseAsTeam() {
        paint("red");
        setTeamRollout("soak: 0");
        expectPassed(TEAM_POLICY, 1);
        setTeamRollout("approve: [2]");
    }

    public void expectPassed(String policy, int revision) {
        soon(() -> assertThat(Conditions.describe(Conditions.find(hub.status(policy), "RollingOut")))
                .startsWith("RollingOut is False: Complete:")
                .contains("revision " + revision + " "));
    }

    /** Creates a RolloutRequest in a namespace, and returns its id. */
    public String requestIn(String namespace, String fields) {
        String id = "RolloutRequest.drover.dev/" + namespace + "/team-request-" + ++requests;
        String created = Conditions.timestamp(wiring.clock.instant());
        hub.put(id, "{metadata: {creationTimestamp: '%s'}, spec: {%s}}".formatted(created, fields));
        return id;
    }

    /** Drover's answer to a new RolloutRequest for the policy shop, as its result and its message. */
    public String askIn(String namespace, String fields) {
        String id = requestIn(namespace, "policy: shop, " + fields);
        soon(() -> assertThat(hub.status(id).has("result")).isTrue());
        return Json.text(hub.status(id), "result") + ": " + Json.text(hub.status(id), "message");
    }

    public List<String> writesOf(String text) {
        return edges.writes.stream().filter(write -> write.contains(text)).toList();
    }
}
