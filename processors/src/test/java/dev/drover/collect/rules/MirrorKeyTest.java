package dev.drover.collect.rules;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MirrorKeyTest {
    @Test
    void aMirrorsNameLeadsBackToItsOriginal() {
        MirrorKey key = new MirrorKey("edge-1", key("Secret/shop/db.v1.password"));

        assertThat(key.mirror()).isEqualTo(key("Secret/drover-from-edge-1/shop.db.v1.password"));
        assertThat(MirrorKey.ofMirror(key.mirror())).contains(key);
    }

    @Test
    void otherHubObjectsAreNoMirrors() {
        assertThat(MirrorKey.ofMirror(key("Secret/drover-from-a/plain"))).isEmpty();
        assertThat(MirrorKey.ofMirror(key("Secret/shop/shop.db"))).isEmpty();
        assertThat(MirrorKey.ofMirror(key("Service/drover-from-a/shop.db"))).isEmpty();
    }

    @Test
    void namesEndAtKubernetesLimits() {
        assertThat(MirrorKey.hasValidNamespace("a".repeat(51))).isTrue();
        assertThat(MirrorKey.hasValidNamespace("a".repeat(52))).isFalse();
        assertThat(MirrorKey.hasValidNamespace("shop.example.com")).isFalse();
        assertThat(new MirrorKey("a", key("Secret/shop/" + "n".repeat(248))).hasValidName())
                .isTrue();
        assertThat(new MirrorKey("a", key("Secret/shop/" + "n".repeat(249))).hasValidName())
                .isFalse();
    }
}
