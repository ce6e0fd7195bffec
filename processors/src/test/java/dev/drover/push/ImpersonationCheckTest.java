package dev.drover.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientTestBase;
import dev.drover.kube.http.StubApiServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImpersonationCheckTest extends KubeClientTestBase {
    private final ImpersonationCheck check = new ImpersonationCheck();
    private final List<String> askedAs = new CopyOnWriteArrayList<>();
    private KubeClient edge;

    @BeforeEach
    void connectToTheEdge() {
        edge = connect(at(stub.listen(StubApiServer.tls())), "token: s3cret");
    }

    private Optional<RequestOutcome> refusalAfter(int code, String body) {
        stub.answer(request -> {
            askedAs.add(request.getHeader("impersonate-user"));
            request.response().setStatusCode(code).end(body);
        });
        return check.refusal(edge, "drover:team:shop", Duration.ofSeconds(30)).join();
    }

    @Test
    void anEdgeThatLimitsTheUserIsAskedOnce() {
        assertThat(refusalAfter(201, "{\"status\":{\"allowed\":false}}")).isEmpty();
        assertThat(refusalAfter(500, "")).isEmpty();
        assertThat(askedAs).containsExactly("drover:team:shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            201 | {"status":{"allowed":true}}     | a proxy may drop the header
            403 | {"message":"cannot impersonate"} | cannot impersonate
            200 | <html>                          | Drover cannot act as drover:team:shop
            """)
    void anyOtherAnswerIsForbiddenAndIsAskedForAgain(int code, String body, String words) {
        assertThat(refusalAfter(code, body)).get().isInstanceOfSatisfying(RequestOutcome.Refused.class, refused -> {
            assertThat(refused.problem().reason()).isEqualTo(ProblemReason.FORBIDDEN);
            assertThat(refused.problem().message()).contains(words);
        });
        assertThat(refusalAfter(201, "{\"status\":{\"allowed\":false}}")).isEmpty();
    }
}
