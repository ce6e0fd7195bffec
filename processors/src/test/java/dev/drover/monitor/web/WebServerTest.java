package dev.drover.monitor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebServerTest implements FleetQueries {
    private static final String LOOPBACK = "127.0.0.1";

    private final List<String> queryThreads = new CopyOnWriteArrayList<>();
    private final Vertx vertx = Vertx.vertx();
    private volatile FleetSnapshot snapshot = FleetSnapshot.EMPTY;
    private volatile PageState pageState = new PageState(PageState.Phase.LIVE, "", Optional.of(this));
    private final WebServer server =
            new WebServer(vertx, Optional::empty, () -> "", Optional.of(() -> pageState), Set.of("drover"));
    private final int port = server.listen(LOOPBACK, 0);

    @AfterEach
    void close() {
        server.close();
        vertx.close();
    }

    @Override
    public FleetSnapshot snapshot() {
        queryThreads.add(Thread.currentThread().getName());
        return snapshot;
    }

    @Override
    public ProblemSample problems(ObjectKey policy, String edge) {
        return ProblemSample.of(
                Stream.of(new ProblemEntry(edge, policy.name(), new Problem(ProblemReason.REJECTED, "no"))));
    }

    @Override
    public ProblemSample problemsOfPolicy(ObjectKey policy) {
        return ProblemSample.NONE;
    }

    @Override
    public ProblemSample problemsOnEdge(String edge) {
        throw new IllegalStateException("hunter2");
    }

    @Override
    public ProblemContext contextOf(ProblemEntry problem) {
        return new ProblemContext(Optional.empty(), List.of());
    }

    @Override
    public ListPage<ListedCopy> copiesOn(String edge, Optional<ObjectKey> policy, int offset) {
        return ListPage.of(List.of(), offset);
    }

    @Override
    public Map<ObjectKey, Since> readySince(String edge) {
        return Map.of();
    }

    @Override
    public ListPage<ListedCopy> copiesOf(ObjectKey object, String image, int offset) {
        return ListPage.of(List.of(), offset);
    }

    @Override
    public ListPage<FoundObject> search(String text, int offset) {
        return ListPage.of(
                Collections.nCopies(250, new FoundObject(ObjectKey.ofEdge(text), Map.of(), List.of(), 0)), offset);
    }

    @Override
    public ListPage<TimelineEvent> timeline(Optional<ObjectKey> policy, String edge, int offset) {
        return ListPage.of(List.of(), offset);
    }

    /** Over a bare socket, since a client would refuse to send a malformed address. */
    private String send(String request, String... headers) throws IOException {
        return sendTo("drover", request, headers);
    }

    private String sendTo(String host, String request, String... headers) throws IOException {
        try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.setSoTimeout(30_000);
            String head =
                    request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n" + String.join("", headers);
            socket.getOutputStream().write((head + "\r\n").getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void theJsonHasTheFieldsThatThePagesScriptsRead() throws IOException {
        snapshot = new FleetSnapshot(
                List.of(new FleetSnapshot.Row(
                        "a",
                        Map.of(),
                        "v1",
                        List.of(new FleetSnapshot.Flag("Cordoned", "why")),
                        0,
                        Map.of("Cordoned", Since.atLeast(5)))),
                List.of(new FleetSnapshot.Column(
                        ObjectKey.ofEdge("p"),
                        "p",
                        false,
                        List.of(new FleetSnapshot.Condition("Ready", true, "Ready", "all", 3)),
                        RolloutReport.read(Fixtures.yaml("""
                                revisions: [{revision: 7}]
                                rolledBack: {from: 7, to: 6, automatic: true}
                                rollout:
                                  byWave: [{edges: 4, updated: 3, passed: 2, failed: 1}]
                                  failed: [a]
                                  waiting: {reason: Soak, wave: 1, message: why, until: '1970-01-01T00:00:09Z'}""")),
                        Map.of(),
                        FleetSnapshot.Times.NONE)));

        assertThat(send("GET /fleet.json").replace('"', '\''))
                .contains(
                        "'notes':[{'commands':[],'message':'why','word':'Cordoned'}]",
                        "'since':{'Cordoned':{'isExact':false,'time':5}}",
                        "'conditions':[{'isTrue':true,'message':'all','reason':'Ready','since':3,'type':'Ready'}]",
                        "'drover rollout history p'],'failed':['a'],'failedCount':1,'revision':7",
                        "'undo':{'from':7,'isAutomatic':true,'to':6}",
                        "'waiting':{'message':'why','reason':'Soak','until':9000,'wave':1}",
                        "'waves':[{'edges':4,'failed':1,'passed':2,'updated':3}]");
    }

    @Test
    void onlyGetAndHeadAreAnsweredAndEachAnswerHasSecurityHeaders() throws IOException {
        assertThat(send("GET /")).startsWith("HTTP/1.1 200").contains("text/html", "<title>Drover");
        assertThat(send("HEAD /")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
        assertThat(send("DELETE /fleet.json")).startsWith("HTTP/1.1 405").contains("Allow: GET, HEAD");
        assertThat(send("GET /../application.properties")).startsWith("HTTP/1.1 404");
        assertThat(List.of(send("GET /"), send("GET /main.js"), send("GET /nothing"), send("POST /")))
                .allSatisfy(answer -> assertThat(answer)
                        .contains("default-src 'none'", "nosniff", "no-store")
                        .doesNotContain("unsafe-"));
        assertThat(queryThreads).as("nobody has asked for the fleet").isEmpty();
    }

    @Test
    void theFleetIsCountedOffTheEventLoopAndSentAgainOnlyIfItOrTheStandingChanges() throws IOException {
        String tag = send("GET /fleet.json")
                .lines()
                .filter(line -> line.startsWith("ETag"))
                .findFirst()
                .orElseThrow();
        String known = tag.replace("ETag", "If-None-Match") + "\r\n";

        assertThat(send("GET /fleet.json", known)).startsWith("HTTP/1.1 304").contains("Age: ");
        assertThat(queryThreads).containsOnly("drover-page");
        pageState = PageState.standby("node-b");
        assertThat(send("GET /fleet.json", known)).startsWith("HTTP/1.1 200").contains("STANDBY", "node-b");
        assertThat(send("GET /problems.json?edge=a")).startsWith("HTTP/1.1 503");
    }

    @Test
    void aQuestionIsDecodedOrRefusedAndAFailureTellsNothing() throws IOException {
        String answer = send("GET /problems.json?policy=Propagation.drover.dev%2F%2Fshop&edge=a%26%3C");
        assertThat(Json.parse(answer.substring(answer.indexOf('{')))
                        .at("/items/0/edge")
                        .asText())
                .isEqualTo("a&<");
        for (String query : List.of("", "?edge=%zz", "?policy=shop", "?policy=shop&edge=a")) {
            assertThat(send("GET /problems.json" + query)).as(query).startsWith("HTTP/1.1 400");
        }
        assertThat(send("GET /problems.json?edge=a")).startsWith("HTTP/1.1 503").doesNotContain("hunter2");
    }

    @Test
    void eachListHasItsOwnAnswerAPageAtATimeAndAMalformedRequestIsRefused() throws IOException {
        assertThat(send("GET /search.json?text=a")).contains("\"offset\":0,\"total\":250");
        assertThat(send("GET /search.json?text=a&offset=999999999")).contains("\"offset\":200,\"total\":250");
        assertThat(send("GET /timeline.json?text=a")).contains("\"total\":0");

        for (String path : List.of(
                "copies.json",
                "copies.json?object=web",
                "search.json?text=+",
                "timeline.json?policy=shop",
                "timeline.json?offset=-1")) {
            assertThat(send("GET /" + path)).as(path).startsWith("HTTP/1.1 400");
        }
    }

    @Test
    void thePageAndItsDataAreRefusedUnderAForeignHostAndTheProbesAreNot() throws IOException {
        for (String host : List.of("elsewhere.example", "10.1.2.3:8080", "localhost@elsewhere.example", "[", "")) {
            for (String path : List.of(
                    "/",
                    "/main.js",
                    "/fleet.json",
                    "/problems.json?edge=a",
                    "/copies.json?edge=a",
                    "/search.json?text=a",
                    "/timeline.json")) {
                assertThat(sendTo(host, "GET " + path))
                        .as(host + path)
                        .startsWith("HTTP/1.1 403")
                        .contains("drover.http.allowed-hosts");
            }
        }
        assertThat(queryThreads).isEmpty();
        for (String path : List.of("/healthz", "/readyz", "/metrics")) {
            assertThat(sendTo("10.1.2.3:8080", "GET " + path)).as(path).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("localhost:9000", "127.0.0.1", "[::1]:8080", "Drover:443")) {
            assertThat(sendTo(host, "GET /")).as(host).startsWith("HTTP/1.1 200");
        }
    }
}
