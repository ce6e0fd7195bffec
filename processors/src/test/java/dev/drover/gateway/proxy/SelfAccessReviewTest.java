package dev.drover.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.Fixtures;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.api.EdgeApiRequest;
import io.vertx.core.buffer.Buffer;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** LookingIT covers the Protobuf that kubectl sends. */
class SelfAccessReviewTest {
    private static EdgeApiRequest.Read read(String attributes) {
        return SelfAccessReview.read(
                Buffer.buffer(Json.write(Fixtures.yaml("spec: {resourceAttributes: {%s}}".formatted(attributes)))));
    }

    @Test
    void aReviewOfAReadIsDecidedAsThatRead() {
        assertThat(read("verb: get, resource: pods, subresource: log, namespace: shop, name: web"))
                .isEqualTo(new EdgeApiRequest.OfResource("", "get", "", "pods", "log", "shop", "web", false));
        assertThat(Json.parse(SelfAccessReview.answer(null))
                        .at("/status/allowed")
                        .asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "verb: delete, resource: pods",
                "verb: list, resource: secrets",
                "verb: list, resource: '*'",
                "verb: list, group: '*', resource: secrets",
                "verb: get, resource: pods, subresource: exec"
            })
    void aReviewOfAnythingElseIsAnsweredWithNo(String attributes) {
        Throwable refusal = Assertions.catchThrowable(() -> read(attributes));
        assertThat(Json.parse(SelfAccessReview.answer(refusal))
                        .at("/status/allowed")
                        .toString())
                .isEqualTo("false");
    }

    @Test
    void aHubThatCannotDecideOrADamagedBodyGivesNoAnswer() {
        assertThatThrownBy(() -> SelfAccessReview.answer(GatewayHttp.refusal(503, "no hub")))
                .hasMessage("no hub");
        assertThatThrownBy(() -> SelfAccessReview.read(Buffer.buffer("k8s\0\22\177")))
                .hasMessageContaining("Protobuf");
    }
}
