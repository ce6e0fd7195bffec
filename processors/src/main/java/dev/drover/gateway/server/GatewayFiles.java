package dev.drover.gateway.server;

import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.PemFile;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.FileReloader;
import dev.drover.kube.auth.TokenRefreshExecutor;
import dev.drover.settings.GatewaySettings;
import java.util.function.Supplier;

/**
 * Reads the gateway's certificate, key and authority, and follows their files. A file that cannot be used leaves the
 * last good value in force, as does a certificate whose key has not been replaced yet. Any thread may call it.
 */
final class GatewayFiles {
    private final Supplier<ClientCertificate> keyPair;
    private final Supplier<GatewayAddress> address;

    /** Throws if a file cannot be used. */
    GatewayFiles(GatewaySettings settings, Ticker ticker) {
        this.keyPair = new FileReloader<>(() -> readKeyPair(settings), ticker, TokenRefreshExecutor::spawn);
        this.address = new FileReloader<>(() -> readAddress(settings), ticker, TokenRefreshExecutor::spawn);
    }

    private static ClientCertificate readKeyPair(GatewaySettings settings) {
        PemFile certificateFile = new PemFile(GatewaySettings.CERTIFICATE, settings.certificate());
        PemFile keyFile = new PemFile(GatewaySettings.KEY, settings.key());
        byte[] chain = certificateFile.read();
        certificateFile.certificates(chain);
        byte[] key = keyFile.read();
        try {
            return ClientCertificate.parse(chain, key, "the gateway");
        } catch (DroverException unusable) {
            throw keyFile.error("does not have the key of the first certificate in " + settings.certificate()
                    + "; it must be PEM, with an RSA, EC or Ed25519 key that has no passphrase");
        }
    }

    private static GatewayAddress readAddress(GatewaySettings settings) {
        return new GatewayAddress(
                settings.url(),
                settings.authority().map(GatewayAddress::readAuthority).orElse(""));
    }

    /** The same instance until the files change. A call starts a reread in the background, if one is due. */
    ClientCertificate keyPair() {
        return keyPair.get();
    }

    /** A call starts a reread in the background, if one is due. */
    GatewayAddress address() {
        return address.get();
    }
}
