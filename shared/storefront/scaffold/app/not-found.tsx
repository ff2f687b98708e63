import SiteLayout from "./(site)/layout";
import NotFound from "./(site)/not-found";

export default function UnknownAddress() {
  return (
    <SiteLayout>
      <NotFound />
    </SiteLayout>
  );
}
