package dev.drover.gateway.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.server.TestGateway;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.CacheSyncState;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests whom the proxy serves and what it refuses. A refused request must never reach the edge. */
class ProxyAccessTest extends ProxyTestBase {
    private static final String SECRETS = "/api/v1/namespaces/shop/secrets";

    @Test
    void aCallerNeedsCredentialsThatTheHubAcceptsAndTheProxyFailsClosed() {
        assertRefused(get("", PODS), 401, "no token");
        assertRefused(get("", "/edges/"), 401, "no token");
        assertRefused(get("expired", PODS), 401, "does not accept");
        assertRefused(get(TestGateway.TOKEN, PODS), 401, "agent's token");
        for (String review : List.of("tokenreviews", "subjectaccessreviews")) {
            gateway.hub.answers = request -> request.path().contains(review)
                    ? completedFuture(new ApiResponse(0, "refused"))
                    : hub.apply(request);
            assertRefused(get("admin", PODS), 503, "cannot check");
        }
        gateway.hub.answers = request -> request.path().contains("subjectaccess")
                ? completedFuture(new ApiResponse(200, "{}"))
                : hub.apply(request);
        assertRefused(get("admin", PODS), 403, "may not");
        assertThat(edge.calls).isEmpty();
    }

    @Test
    void aCallerNeedsTheSameRightOnTheHubAndTheRightToTheEdge() {
        hub.rights.add("ann list pods shop");
        assertRefused(get("ann", PODS), 403, "ann may not get edgeclusters.drover.dev/proxy a");
        assertRefused(get("ann", "/edges/a/api"), 403, "edgeclusters");
        assertThat(get("ann", "/edges/none/api").message())
                .isEqualTo(get("ann", "/edges/a/api").message().replace("proxy a", "proxy none"));

        hub.rights.add("ann get edgeclusters proxy a");
        assertRefused(get("ann", PODS.replace("/a/", "/b/")), 403, "proxy b");
        assertRefused(get("ann", PODS + "?watch=1"), 403, "may not watch pods in shop");
        assertRefused(get("ann", PODS + "/web"), 403, "may not get pods web in shop");
        assertRefused(get("ann", PODS + "/web/log"), 403, "may not get pods/log web");
        assertRefused(get("ann", "/edges/a/api/v1/pods"), 403, "may not list pods on");
        assertThat(edge.calls).isEmpty();
        assertThat(get("ann", PODS).code()).isEqualTo(200);
        assertThat(get("ann", "/fleet/edges/a/api").code()).isEqualTo(200);
        assertThat(names(get("ann", "/edges/"))).containsExactly("a");
        assertThat(names(get("admin", "/edges"))).containsExactly("a", "b");
        assertRefused(get("admin", "/edges/none/api"), 404, "no EdgeCluster none");

        hub.rights.remove("ann list pods shop");
        assertRefused(get("ann", PODS), 403, "may not list pods");
    }

    @Test
    void secretsWritesAndOddPathsAreRefusedToEveryone() {
        for (String method : List.of("POST", "PUT", "PATCH", "DELETE", "OPTIONS")) {
            assertRefused(call(method, "admin", PODS), 403, "only for reading");
        }
        for (String path : List.of(SECRETS, SECRETS + "/db", SECRETS + "?watch=1", "/api/v1/%73ecrets")) {
            assertRefused(get("admin", "/edges/a" + path), 403, "Secrets cannot be read");
        }
        for (String path : List.of(
                PODS + "/web/exec?command=sh",
                PODS + "/../secrets",
                PODS + "/..%2fsecrets",
                "/edges/a/api/v1/watch/secrets",
                "/edges/a/api/v1/nodes/box/proxy/pods",
                "/edges/a/metrics",
                "/edges/a/readyz",
                "/edges/a",
                "/edges//api",
                "/edges/../agents/a",
                "/edges/a%2Fapi/v1/pods",
                "/edges/?for=" + SECRETS)) {
            assertRefused(get("admin", path, "Connection", "Upgrade", "Upgrade", "websocket"), 403, "");
        }
        assertThat(edge.calls).isEmpty();
    }

    @Test
    void impersonationIsTheHubsToAllowAndNoHeaderOfTheCallerReachesTheEdge() {
        assertRefused(get("ann", PODS, "Impersonate-User", "admin"), 403, "ann may not impersonate users admin");
        assertRefused(get("admin", PODS, "Impersonate-Group", "system:masters"), 403, "together with a user");
        assertRefused(get("admin", PODS, "Impersonate-User", "ann"), 403, "ann may not list pods");
        hub.rights.add("ann impersonate users admin");
        assertRefused(
                get("ann", PODS, "Impersonate-User", "admin", "Impersonate-Group", "g"), 403, "impersonate groups g");
        assertRefused(get("ann", PODS, "Impersonate-User", "admin", "Impersonate-Extra-%zz", "x"), 403, "userextras");
        assertRefused(get("ann", PODS, "X-Remote-User", "admin"), 403, "ann may not");
        assertThat(edge.calls).isEmpty();

        String accept = "application/vnd.kubernetes.protobuf,application/json;as=Table";
        String uri = "/edges/a/api/v1/namespaces/agents/pods";
        assertThat(get("ann", uri + "?x=y", "Impersonate-User", "admin", "Accept", accept, "Cookie", "c")
                        .code())
                .isEqualTo(200);
        HttpServerRequest sent = edge.lastCall().request();
        assertThat(sent.uri()).isEqualTo("/api/v1/namespaces/agents/pods");
        assertThat(sent.headers().names()).containsOnly("accept", "accept-encoding", "authorization", "user-agent");
        assertThat(sent.getHeader("accept")).isEqualTo("application/json;as=Table");
        assertThat(sent.getHeader("authorization")).isEqualTo("Bearer drover's token");
    }

    @Test
    void aGrantOpensItsNamespaceOnItsEdgesIfTheEdgeHasOpenedItToo() {
        ObjectNode labelled = TestGateway.edge("a", "uid-a");
        labelled.withObject("/metadata/labels").put("region", "eu");
        gateway.store(labelled);
        gateway.store(Fixtures.object("Namespace//shop", "{}"));
        gateway.cache.setListing(Kind.EDGE_GRANT, CacheSyncState.COMPLETE);
        ObjectNode grant = Fixtures.yaml("""
                {apiVersion: drover.dev/v1alpha1, kind: EdgeGrant, metadata: {name: g, uid: g},
                 spec: {namespaces: [shop], clusters: {matchLabels: {region: eu}}}}""");
        gateway.store(grant);
        hub.rights.addAll(List.of("ann list pods shop", "ann watch pods shop", "ann list pods other", "ann list pods"));

        assertRefused(
                get("ann", PODS.replace("/a/", "/b/")), 403, "no EdgeGrant gives that edge to the namespace shop");
        assertRefused(get("ann", PODS.replace("shop", "other")), 403, "namespace other");
        assertRefused(get("ann", "/edges/a/api/v1/pods"), 403, "only a team's own namespace");
        assertRefused(get("bob", PODS), 403, "bob may not list pods");
        assertRefused(get("bob", "/edges/a/api"), 403, "is in no team");
        assertThat(names(get("bob", "/edges/"))).isEmpty();
        assertThat(edge.calls).isEmpty();
        assertThat(get("ann", "/edges/a/api").code()).isEqualTo(200);
        assertThat(names(get("ann", "/edges/"))).containsExactly("a");
        assertThat(names(get("ann", "/edges/?for=/api/v1/pods"))).isEmpty();
        assertThat(names(get("admin", "/edges/?labelSelector=!region"))).containsExactly("b");
        assertRefused(get("admin", "/edges/?labelSelector=a+b"), 400, "not a label selector");

        namespaceIs(200, "{metadata: {labels: {drover.dev/hub: another, drover.dev/team: another}}}");
        assertRefused(get("ann", PODS), 403, "this hub did not create");
        namespaceIs(500, "{message: broken}");
        assertRefused(get("ann", PODS), 502, "broken");
        namespaceIs(404, "{details: {kind: namespaces, name: shop}}");
        assertRefused(get("ann", PODS + "?watch=1"), 404, "no Namespace shop yet");
        assertThat(edge.calls).noneMatch(call -> call.request().path().endsWith("/pods"));
        assertThat(get("ann", PODS).code()).isEqualTo(200);
        for (String label : List.of("drover.dev/hub", "drover.dev/team")) {
            namespaceIs(200, """
                    {apiVersion: v1, kind: Namespace,
                     metadata: {name: shop, labels: {%s: hub}, annotations: {drover.dev/object: Namespace//shop}}}
                    """.formatted(label));
            assertThat(get("ann", PODS).code()).isEqualTo(200);
        }

        gateway.cache.setListing(Kind.EDGE_GRANT, CacheSyncState.PENDING);
        assertRefused(get("ann", PODS), 503, "waiting for the hub's EdgeGrants");
        gateway.cache.setListing(Kind.EDGE_GRANT, CacheSyncState.COMPLETE);
        gateway.delete(ObjectKey.of(grant));
        assertRefused(get("ann", PODS), 403, "no EdgeGrant");
    }

    private void namespaceIs(int code, String yaml) {
        edge.answer(request -> {
            boolean isNamespace = request.path().endsWith("/shop");
            request.response()
                    .setStatusCode(isNamespace ? code : 200)
                    .end(isNamespace ? Json.write(Fixtures.yaml(yaml)) : "{}");
        });
    }

    @Test
    void aPreviewListsSecretsWithoutTheirValuesForThoseWhoMayReadEveryCopy() {
        edge.answer(request -> request.response().end(Json.write(Fixtures.yaml("""
                items: [{metadata: {name: db, labels: {drover.dev/hub: h, pw: hunter2},
                                    annotations: {drover.dev/object: Secret/shop/db, last: hunter2}},
                         data: {password: hunter2}}]"""))));
        hub.rights.addAll(List.of("ann list secrets shop", "ann get edgeclusters proxy"));
        assertRefused(get("ann", "/previews/a" + SECRETS), 403, "may not list manifestworks");
        assertRefused(get("admin", "/previews/a" + SECRETS + "/db"), 403, "Secrets cannot be read");
        assertRefused(get("admin", "/previews/a" + SECRETS + "?watch=1"), 403, "Secrets cannot be read");
        assertThat(edge.calls).isEmpty();

        assertThat(get("admin", "/previews/a" + SECRETS).json().path("items")).containsExactly(Fixtures.yaml("""
                        metadata:
                          {name: db, labels: {drover.dev/hub: h}, annotations: {drover.dev/object: Secret/shop/db}}
                        """));
    }

    @Test
    void anEdgeThatCannotBeReadIsNamedWithTheCause() {
        edge.answer(request -> request.response().setStatusCode(401).end());
        assertRefused(get("admin", PODS), 502, "the edge a cannot be read: the edge refuses Drover's credentials");
        edge.answer(request -> request.response().setStatusCode(404).end(GatewayHttp.status(404, "no such pod")));
        assertRefused(get("admin", PODS + "/web"), 404, "no such pod");
        gateway.readers = name -> {
            throw EdgeReaders.refusal(EdgeReaders.OUT_OF_REACH, PullTransport.HAS_MAILBOX);
        };
        assertRefused(get("admin", PODS), 501, "the edge a cannot be read: it is out of reach");
    }

    private static List<String> names(ApiResponse list) {
        return list.orThrow().path("items").findValuesAsText("name");
    }
}
