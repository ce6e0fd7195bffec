package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.PlacementDecision;
import java.math.BigInteger;

/**
 * Computes a SyncTarget's key, and the names of its isolated Namespaces. The hashes are kcp's, and copies carry them,
 * so none may change.
 *
 * @param cluster the name of the SyncTarget's workspace
 */
record SyncTargetNaming(String cluster, String name, String uid, String key, boolean isIsolated)
        implements PlacementDecision.Details {
    private static final String HASH = "SHA-224";
    private static final String DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    static SyncTargetNaming of(String cluster, String name, String uid, boolean isIsolated) {
        StringBuilder key = new StringBuilder();
        BigInteger base = BigInteger.valueOf(DIGITS.length());
        BigInteger hash = new BigInteger(1, CanonicalJson.digest(HASH, cluster + ":" + name));
        for (BigInteger rest = hash; rest.signum() > 0; rest = rest.divide(base)) {
            key.append(DIGITS.charAt(rest.mod(base).intValue()));
        }
        return new SyncTargetNaming(cluster, name, uid, key.reverse().toString(), isIsolated);
    }

    @Override
    public ObjectKey identityOf(ObjectKey source) {
        return isIsolated ? source.withNamespace(isolatedName(source.ownNamespace())) : source;
    }

    /** The namespace locator, as JSON. Its keys are in kcp's order, since the isolated name is a hash of this text. */
    String locator(String namespace) {
        ObjectNode locator = Json.object();
        ObjectNode target = locator.putObject("syncTarget");
        target.put("cluster", cluster).put("name", name).put("uid", uid);
        return locator.put("cluster", cluster).put("namespace", namespace).toString();
    }

    private String isolatedName(String namespace) {
        byte[] digest = CanonicalJson.digest(HASH, locator(namespace));
        StringBuilder hash = new StringBuilder();
        while (hash.length() < digest.length && digest[hash.length()] == 0) {
            hash.append('0');
        }
        return "kcp-" + hash.append(new BigInteger(1, digest).toString(36)).substring(0, 12);
    }
}
