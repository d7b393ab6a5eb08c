/* In place of server.c, in a build without libmicrohttpd. */
#include "view/view.h"

struct ctfp_server *ctfp_server_start(ctfp_view *view)
{
    ctfp_fail(&view->error, NULL, "this build cannot serve a view");
    ctfp_hint(&view->error, "install libmicrohttpd-dev and build again, or use 'decode -f html'");
    return NULL;
}

void ctfp_server_stop(struct ctfp_server *server)
{
    (void)server;
}
