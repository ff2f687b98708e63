//! Clients for git, GitHub, Supabase, Netlify and the public web.
