package io.dunlin.cli.door;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dunlin.node.UsageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server's TLS, from the PEM files that OpenSSL and certificate authorities write. */
public final class Tls {
  private static final int MAX_FILE_BYTES = 256 << 10;

  private Tls() {}

  public static SSLContext read(Path certificateFile, Path keyFile) {
    try {
      CertificateFactory certificates = CertificateFactory.getInstance("X.509");
      List<Certificate> chain = new ArrayList<>();
      for (byte[] block :
          blocks(certificateFile, "CERTIFICATE", "give the certificate in PEM form")) {
        chain.add(certificates.generateCertificate(new ByteArrayInputStream(block)));
      }
      String remedy = "convert the key with 'openssl pkcs8 -topk8 -nocrypt'";
      PublicKey certified = chain.get(0).getPublicKey();
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(blocks(keyFile, "PRIVATE KEY", remedy).get(0)));
      checkPair(certified, key);
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("server", key, new char[0], chain.toArray(Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new UsageException(
          "cannot use the certificate '%s' with the key '%s' (%s); give a matching pair of PEM files"
              .formatted(certificateFile, keyFile, e),
          e);
    }
  }

  /** A wrong key would otherwise show only as a failed handshake in each client. */
  private static void checkPair(PublicKey certified, PrivateKey key)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the key is not the certificate's");
    }
  }

  private static List<byte[]> blocks(Path file, String label, String remedy) throws IOException {
    List<byte[]> blocks = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file)) {
      Matcher block =
          Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
              .matcher(new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1));
      while (block.find()) {
        blocks.add(Base64.getMimeDecoder().decode(block.group(1)));
      }
    }
    if (blocks.isEmpty()) {
      throw new UsageException("'" + file + "' has no BEGIN " + label + " block; " + remedy);
    }
    return blocks;
  }
}
